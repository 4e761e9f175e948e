// For a fragment shader: sharp folds and worn paint, from the marks that the skin gives each vertex.
//
// `rest` is the binding's position over Asset::crease_length, and `families` is what
// VertexBuffer::folds or crumple_families gives. Call crumple_facet_normal and crumple_worn_paint
// outside any branch, since they take derivatives.

// A triangle wave of unit period from -1 to 1, and its slope.
vec2 crumple_wave(float phase) {
    float along = fract(phase) - 0.5;
    return vec2(4.0 * abs(along) - 1.0, along < 0.0 ? -4.0 : 4.0);
}

// The gradient of a kinked wave, and its height.
vec4 crumple_kinked_wave(vec3 rest, vec3 way, vec3 kinkWay, float phase) {
    vec2 kink = 0.12 * crumple_wave(dot(kinkWay, rest) + 0.1 + phase);
    vec2 wave = crumple_wave(dot(way, rest) + kink.x + phase);
    return vec4((way + kinkWay * kink.y) * wave.y, wave.x);
}

// The folds across x that the bake gives the mesh: the median of three waves. Returns their
// gradient, and a number that is zero on a crest.
vec4 crumple_facet(vec3 rest) {
    vec4 a = crumple_kinked_wave(rest, vec3(0.62, 0.085, -0.07), vec3(0.11, 0.14, 0.165), 0.0);
    vec4 b = crumple_kinked_wave(rest, vec3(0.49, -0.09, -0.05), vec3(-0.17, 0.185, -0.13), 0.3);
    vec4 c = crumple_kinked_wave(rest, vec3(0.39, 0.02, 0.1), vec3(0.13, -0.16, 0.105), 0.6);
    vec4 lower = a.w < b.w ? a : b, higher = a.w < b.w ? b : a;
    vec4 own = c.w < lower.w ? lower : c.w > higher.w ? higher : c;
    vec4 low = (c.w < lower.w ? c : lower) - own, high = (c.w > higher.w ? c : higher) - own;
    vec2 bend = 0.5 - 0.5 * smoothstep(0.0, 0.08, vec2(-low.w, high.w));
    return vec4(own.xyz + low.xyz * bend.x + high.xyz * bend.y, high.w);
}

// The gradient of all three families, and how near the point is to a crest, from 0 to 1.
vec4 crumple_facets(vec3 rest, vec3 families) {
    vec4 x = crumple_facet(rest), y = crumple_facet(rest.yzx), z = crumple_facet(rest.zxy);
    vec3 crest = max(families - 4.0 * vec3(x.w, y.w, z.w), 0.0);
    return vec4(mat3(x.xyz, y.zxy, z.yzx) * families, max(crest.x, max(crest.y, crest.z)));
}

// Tilts a unit normal that has no folds in it to that of its facet. `position` is the skinned one, in
// the normal's space, and `unit` is Asset::crease_length there, or zero for no folds.
vec3 crumple_facet_normal(vec3 normal, vec3 position, vec3 rest, vec3 families, float crease, float unit) {
    vec3 gradient = crease > 0.0 ? crumple_facets(rest, families).xyz : vec3(0.0);
    // The surface gradient of Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU" (2010).
    vec3 across = cross(dFdy(position), normal), along = cross(normal, dFdx(position));
    float area = dot(dFdx(position), across);
    vec3 slope = (across * dot(gradient, dFdx(rest)) + along * dot(gradient, dFdy(rest))) * sign(area);
    slope *= 0.2 * crease * crease * unit / max(abs(area), 1e-20);
    return normalize(normal - slope * (0.9 / max(length(slope), 0.9)));
}

// Value noise from 0 to 1, on the unit lattice.
float crumple_noise(vec3 point) {
    vec3 ease = smoothstep(0.0, 1.0, fract(point));
    float sum = 0.0;
    for (int corner = 0; corner < 8; corner++) {
        ivec3 side = ivec3(corner, corner >> 1, corner >> 2) & 1;
        highp uvec3 cell = uvec3(ivec3(floor(point)) + side) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
        highp uint hash = cell.x ^ cell.y ^ cell.z;
        vec3 share = mix(1.0 - ease, ease, vec3(side));
        sum += float(((hash ^ (hash >> 15)) * 0x2c1b3c6du) >> 8) / 16777216.0 * share.x * share.y * share.z;
    }
    return sum;
}

// How much of the pixel has lost its colour, and how much its primer too. `marks` are the crease and
// the scratch.
vec2 crumple_worn_paint(vec3 rest, vec3 families, vec2 marks) {
    vec3 up = cross(dFdx(rest), dFdy(rest));
    if (marks.x + marks.y <= 0.0) {
        return vec2(0.0);
    }
    // Paint flakes off the crests first, and in patches.
    float flakes = 0.6 * crumple_noise(rest * 8.0) + 0.4 * crumple_noise(rest * 25.0);
    float crest = crumple_facets(rest, families).w;
    float cracked = marks.x * (0.22 + crest) * (flakes + crumple_noise(rest * 1.1)) * 0.6 - 0.5;
    // Streaks run level on walls, and lengthwise on roofs.
    vec3 at = 2.0 * up.y * up.y > dot(up, up) ? rest.yxz : rest;
    float streaks = 0.6 * crumple_noise(at * vec3(0.8, 40.0, 0.8)) + 0.3 * crumple_noise(at * vec3(0.5, 6.0, 0.5));
    float scraped = 2.0 * (0.6 * sqrt(max(marks.y, 0.0)) - streaks - 0.1 * flakes - 0.03);
    float depth = max(cracked, scraped);
    return vec2(smoothstep(0.0, 0.04, depth), smoothstep(0.06, 0.14, depth));
}
