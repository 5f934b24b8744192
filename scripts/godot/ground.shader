// Grass, with rock on steep ground and gravel where the shoulder mask says.
shader_type spatial;

uniform sampler2D shoulders : hint_black;
uniform vec2 texels;
varying vec3 place;
varying float upright;

float speck(vec2 p) {
    return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453);
}

float mottle(vec2 p) {
    vec2 corner = floor(p);
    vec2 t = smoothstep(0.0, 1.0, p - corner);
    return mix(mix(speck(corner), speck(corner + vec2(1, 0)), t.x),
               mix(speck(corner + vec2(0, 1)), speck(corner + vec2(1, 1)), t.x), t.y);
}

void vertex() {
    place = VERTEX;
    upright = NORMAL.y;
}

void fragment() {
    float noise = 0.5 * mottle(place.xz / 23.0) + 0.3 * mottle(place.xz / 5.0) + 0.2 * mottle(place.xz * 1.3);
    vec3 grass = mix(vec3(0.07, 0.15, 0.03), vec3(0.21, 0.26, 0.07), noise);
    vec3 rock = mix(vec3(0.19, 0.16, 0.12), vec3(0.32, 0.29, 0.24), noise);
    vec3 ground = mix(rock, grass, smoothstep(0.68, 0.84, upright + 0.1 * (noise - 0.5)));
    ALBEDO = mix(ground, rock, 0.7 * texture(shoulders, place.xz * texels.x + texels.y).r);
    ROUGHNESS = 1.0;
    SPECULAR = 0.0;
}
