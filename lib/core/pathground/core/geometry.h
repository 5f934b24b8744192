#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <vector>

namespace pathground {

/// Marks a height, width or bank that nobody gave, and ground with no data.
inline constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = std::numbers::pi;

inline bool known(double value) { return !std::isnan(value); }
inline bool is_same_height(double a, double b) { return a == b || (!known(a) && !known(b)); }
inline double radians(double angle) { return angle * pi / 180; }
inline double degrees(double angle) { return angle * 180 / pi; }

/// Eases from 0 at t <= 0 to 1 at t >= 1, level at both ends.
inline double smoothstep(double t) {
    t = std::clamp(t, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

/// std::floor as an int. Values past a billion either way stop there, so far geometry cannot overflow.
inline int floor_int(double value) {
    const double bounded = value > -1e9 ? (value < 1e9 ? value : 1e9) : -1e9;
    const int truncated = static_cast<int>(bounded);
    return truncated - static_cast<int>(bounded < truncated);
}
inline int ceil_int(double value) { return -floor_int(-value); }

struct Vec2 {
    double x = 0, y = 0;
    friend auto operator<=>(const Vec2&, const Vec2&) = default;
};

/// A place in plan, and its height `z`.
struct Vec3 {
    double x = 0, y = 0, z = 0;
    friend auto operator<=>(const Vec3&, const Vec3&) = default;
};

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(Vec2 a, double k) { return {a.x * k, a.y * k}; }
inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }

inline Vec2 plan(Vec3 p) { return {p.x, p.y}; }
inline Vec3 at_height(Vec2 p, double z) { return {p.x, p.y, z}; }
inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vec2 v) { return std::sqrt(dot(v, v)); }
inline double length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline double distance(Vec2 a, Vec2 b) { return length(b - a); }
inline Vec2 left_of(Vec2 v) { return {-v.y, v.x}; }
inline Vec2 heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// The turn from direction `a` to `b` in radians, positive to the left.
inline double turn(Vec2 a, Vec2 b) { return std::atan2(cross(a, b), dot(a, b)); }

inline Vec2 rotated(Vec2 v, double angle) { return v * std::cos(angle) + left_of(v) * std::sin(angle); }

/// A vector of no length has no direction, and gives +x.
inline Vec2 unit(Vec2 v) {
    const double size = length(v);
    return size > 0 ? v * (1 / size) : Vec2{1, 0};
}

template <class T>
T mix(T a, T b, double t) {
    return a + (b - a) * t;
}

/// The share of the way from `a` to `b`, in [0, 1], at which the segment comes nearest to `p`.
inline double nearest_share(Vec2 a, Vec2 b, Vec2 p) {
    const double span = dot(b - a, b - a);
    return span > 0 ? std::clamp(dot(p - a, b - a) / span, 0.0, 1.0) : 0.0;
}

inline double distance_to_segment(Vec2 a, Vec2 b, Vec2 p) {
    return distance(mix(a, b, nearest_share(a, b, p)), p);
}

/// Where two segments cross or touch, as the share of the way along each. Parallel segments never do.
inline std::optional<std::array<double, 2>> crossing(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    constexpr double slack = 1e-9;
    const double area = cross(b - a, d - c);
    if (area * area <= 1e-20 * dot(b - a, b - a) * dot(d - c, d - c)) return std::nullopt;
    const double s = cross(c - a, d - c) / area;
    const double t = cross(c - a, b - a) / area;
    if (s < -slack || s > 1 + slack || t < -slack || t > 1 + slack) return std::nullopt;
    return std::array{std::clamp(s, 0.0, 1.0), std::clamp(t, 0.0, 1.0)};
}

/// An upright rectangle in plan, empty until something is added.
struct Box {
    Vec2 low{infinity, infinity}, high{-infinity, -infinity};

    bool empty() const { return low.x > high.x; }
    void add(Vec2 p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
    void add(const Box& other) {
        if (other.empty()) return;
        add(other.low);
        add(other.high);
    }
    Box grown(double margin) const { return {low - Vec2{margin, margin}, high + Vec2{margin, margin}}; }
    bool contains(Vec2 p) const { return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y; }
    bool overlaps(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y;
    }
};

inline Box box_of(std::initializer_list<Vec2> points) {
    Box box;
    for (const Vec2 p : points) box.add(p);
    return box;
}

/// The part of a segment that lies in `box`, as shares of the way from `a` to `b`.
inline std::optional<std::array<double, 2>> clip(Vec2 a, Vec2 b, const Box& box) {
    double enter = 0, leave = 1;
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
        const double run = b.*axis - a.*axis;
        const double to_low = box.low.*axis - a.*axis, to_high = box.high.*axis - a.*axis;
        if (run == 0) {
            if (to_low > 0 || to_high < 0) return std::nullopt;
            continue;
        }
        enter = std::max(enter, std::min(to_low / run, to_high / run));
        leave = std::min(leave, std::max(to_low / run, to_high / run));
    }
    if (enter > leave) return std::nullopt;
    return std::array{enter, leave};
}

/// p -> origin + p.x * x_axis + p.y * y_axis.
struct Affine {
    Vec2 origin, x_axis{1, 0}, y_axis{0, 1};

    Vec2 operator()(Vec2 p) const { return origin + x_axis * p.x + y_axis * p.y; }
    double determinant() const { return cross(x_axis, y_axis); }
    Vec2 solve(Vec2 image) const {
        const Vec2 offset = image - origin;
        return {cross(offset, y_axis) / determinant(), cross(x_axis, offset) / determinant()};
    }
    friend bool operator==(const Affine&, const Affine&) = default;
};

/// A closed line, without its first point repeated.
using Ring = std::vector<Vec2>;

/// Indices of three vertices, anticlockwise in plan.
using Triangle = std::array<uint32_t, 3>;

}  // namespace pathground
