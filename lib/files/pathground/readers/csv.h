#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pathground/core/frame.h"

/// Tables as spreadsheets and scripts save them.
namespace pathground {

using CsvRow = std::vector<std::string>;

/// Which columns hold a place.
struct PlaceColumns {
    size_t x = 0, y = 1;
    bool are_degrees = false;
};

struct PlaceTable {
    char separator = ',';
    CsvRow header;  ///< Empty if it has none.
    PlaceColumns columns;
    std::vector<CsvRow> rows;  ///< Without titles, comments and blank lines.

    std::optional<double> number(const CsvRow& row, size_t column) const;
    /// A row, for a message.
    std::string quoted(const CsvRow& row) const;
    /// Fails unless both are numbers.
    Vec2 place(size_t row) const;
};

/// Fails if it has a header that names no places.
PlaceTable parse_place_table(std::string_view text, Axes axes);

/// Whether a heading has one of some words: "x (m)", "x_m" and "POINT_X" all have x.
bool has_word(std::string_view heading, std::initializer_list<std::string_view> words);

/// The column whose heading has one of some words. It fails if several do.
std::optional<size_t> find_column(const CsvRow& header, std::initializer_list<std::string_view> words);

}  // namespace pathground
