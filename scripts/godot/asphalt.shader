// Lane lines, drawn from the mesh's UVs.
shader_type spatial;

uniform float paint;

void fragment() {
    float out_from_centre = abs(UV.x - 0.5);
    float blur = fwidth(UV.x);
    float edge = smoothstep(0.011 + blur, 0.011 - blur, abs(out_from_centre - 0.455));
    float dash = smoothstep(0.01 + blur, 0.01 - blur, out_from_centre) * step(fract(UV.y), 0.45);
    ALBEDO = mix(vec3(0.055, 0.055, 0.06), vec3(0.7), paint * max(edge, dash) * min(1.0, 0.02 / blur));
    ROUGHNESS = 0.9;
    SPECULAR = 0.1;
}
