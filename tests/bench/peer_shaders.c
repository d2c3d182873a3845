/* Writes a GLSL program for each material and set of lights, with its constants folded in and
 * nothing that it does not use. All is highp, because half floats are slower on a CPU. */
#include "tests/bench/peer.h"

#include <stdarg.h>
#include <stdio.h>

#define REAL "%#.8g"
#define VEC3 "vec3(" REAL ", " REAL ", " REAL ")"
#define XYZ(v) (v)[0], (v)[1], (v)[2]

typedef struct shader {
    const peer *peer;
    const paint *paint;
    const fx_material *material;
    program key;
    const fx_map *uv_map; /* its transform serves all the maps; NULL if none is read */
    bool is_lit, is_shiny, is_bumpy, needs_position;
    char text[2][32768];
    size_t length;
    int stage;
} shader;

FX_PRINTF(2) static void line(shader *s, const char *format, ...)
{
    char *text = s->text[s->stage];
    va_list arguments;
    va_start(arguments, format);
    s->length += vsnprintf(text + s->length, sizeof *s->text - s->length, format, arguments);
    va_end(arguments);
    if (s->length + 2 > sizeof *s->text)
        die("a shader is too long");
    text[s->length++] = '\n';
    text[s->length] = '\0';
}

GLuint link_program(const char *vertex_source, const char *fragment_source)
{
    GLuint name = glCreateProgram();
    GLint ok;
    char log[512];
    for (int stage = 0; stage < 2; stage++) {
        const char *parts[] = {"#version 300 es\nprecision highp float; precision highp int;",
                               "precision highp sampler2D;\n",
                               stage ? fragment_source : vertex_source};
        GLuint part = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(part, 3, parts, NULL);
        glCompileShader(part);
        glGetShaderiv(part, GL_COMPILE_STATUS, &ok);
        glGetShaderInfoLog(part, sizeof log, NULL, log);
        if (!ok)
            die("a shader does not compile: %s", log);
        glAttachShader(name, part);
    }
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(name, sizeof log, NULL, log);
    if (!ok)
        die("a program does not link: %s", log);
    return name;
}

static void start_stage(shader *s, int stage)
{
    const char *way = stage ? "in" : "out";
    s->stage = stage;
    s->length = 0;
    if (s->needs_position)
        line(s, "%s vec4 pu, nv;\n#define U pu.w\n#define V nv.w", way);
    else
        line(s, "%s vec3 nv; %s vec2 uv;\n#define U uv.x\n#define V uv.y", way, way);
    line(s, "%s vec4 tangent, tint;", way);
}

static void write_vertex_stage(shader *s)
{
    start_stage(s, 0);
    line(s, "layout(location = 0) in vec4 in_pu; layout(location = 1) in vec4 in_nv;");
    line(s, "layout(location = 2) in vec4 in_tangent; layout(location = 3) in vec4 in_tint;");
    line(s, "uniform mat4 clip, model, normal;");
    if (s->peer->look.shadows)
        line(s, "invariant gl_Position;");
    line(s, "void main() { vec4 p = vec4(in_pu.xyz, 1.0); gl_Position = clip * p;");
    if (s->needs_position)
        line(s, "pu.xyz = (model * p).xyz;");
    if (s->is_lit)
        line(s, "nv.xyz = normalize(mat3(normal) * in_nv.xyz);");
    if (s->is_bumpy)
        line(
            s,
            "tangent = vec4(normalize(mat3(model) * in_tangent.xyz), in_tangent.w * normal[3].w);");
    for (int i = 0; s->uv_map && i < 2; i++)
        line(s, "%c = dot(vec3(in_pu.w, in_nv.w, 1.0), " VEC3 ");", "UV"[i],
             XYZ(s->uv_map->transform[i]));
    line(s, "%s }", s->key.has_colors ? "tint = in_tint;" : "");
}

/* From a power of 8 up, (1 + (x - 1) power / n)^n for the nearest power of two n stands in for
 * pow(). It has the same value and slope at the peak, and stays within 0.015. */
static void write_power(shader *s, double power)
{
    if (power < 8) {
        line(s, "x = pow(max(x, 1e-9), " REAL ");", power);
        return;
    }
    int squarings = (int)lround(log2(power));
    double slope = ldexp(power, -squarings), above_denormals = exp2(ldexp(-64, -squarings));
    line(s, "x = max(x * " REAL " + " REAL ", " REAL ");", slope, 1 - slope, above_denormals);
    while (squarings--)
        line(s, "x *= x;");
}

static void write_light(shader *s, int i)
{
    const fx_light *light = &s->peer->lights[i].light;
    if (light->kind == FX_LIGHT_DIRECTIONAL) {
        line(s, "{ vec3 l = places[%d].xyz; float inverse = 1.0, falloff = 1.0;", i);
    } else {
        line(s, "{ vec3 l = places[%d].xyz - pu.xyz;", i);
        line(s, "float d2 = dot(l, l), inverse = inversesqrt(d2), falloff = inverse * inverse;");
        if (light->range > 0)
            line(s, "falloff *= max(1.0 - d2 * d2 * " REAL ", 0.0);", pow(light->range, -4));
    }
    if (light->kind == FX_LIGHT_SPOT) {
        double outer = cos(light->outer_angle), width = cos(light->inner_angle) - outer;
        line(s,
             "float cone = clamp((-dot(axes[%d], l) * inverse - " REAL ") * " REAL ", 0.0, 1.0);",
             i, outer, 1 / fmax(width, 0.001));
        line(s, "falloff *= cone * cone;");
    }
    line(s, "float nl = dot(n, l) * inverse;");
    if (s->peer->look.shadows && s->material->alpha_mode != FX_ALPHA_BLEND)
        line(s, "if ((shadowed[%d] & %d) != 0) nl = 0.0;", i / 8, 1 << i % 8);
    line(s, "falloff = nl > 0.0 ? falloff : 0.0; diffuse += energies[%d] * (falloff * nl);", i);
    if (s->is_shiny) {
        line(s, "float x = dot(mirror, l) * inverse;");
        write_power(s, exp2(8 - 7 * s->paint->mean_roughness));
        line(s, "highlight += energies[%d] * (falloff * x);", i);
    }
    line(s, "}");
}

/* A map's texel, or white. */
static void write_fetch(shader *s, const char *name, fx_map_kind map)
{
    if (s->paint->textures[map])
        line(s, "vec4 %s = texture(map%d, vec2(U, V));", name, map);
    else
        line(s, "vec4 %s = vec4(1.0);", name);
}

static void write_lighting(shader *s)
{
    const fx_material *m = s->material;
    const fx_look *look = &s->peer->look;
    write_fetch(s, "bump", FX_MAP_NORMAL);
    write_fetch(s, "rough", FX_MAP_ROUGHNESS);
    write_fetch(s, "strength", FX_MAP_SPECULAR);
    write_fetch(s, "glow", FX_MAP_EMISSION);
    write_fetch(s, "occlusion", FX_MAP_OCCLUSION);
    line(s, "vec3 n = nv.xyz;");
    if (s->is_bumpy) {
        line(s, "vec3 b = (bump.xyz - 0.5) * vec3(vec2(" REAL "), 1.0);", m->normal_scale);
        line(s, "n = tangent.xyz * b.x + cross(n, tangent.xyz) * (tangent.w * b.y) + n * b.z;");
    }
    line(s, "n *= inversesqrt(dot(n, n))%s;",
         m->double_sided ? " * (gl_FrontFacing ? 1.0 : -1.0)" : "");
    line(s,
         "vec3 highlight = vec3(0.0), diffuse = " VEC3 " * " REAL " * mix(1.0, occlusion.r, " REAL
         ");",
         XYZ(look->ambient), look->exposure, m->occlusion_strength);
    if (look->shadows)
        line(s,
             "ivec4 shadowed = ivec4(texelFetch(map%d, ivec2(gl_FragCoord.xy), 0) * 255.0 + 0.5);",
             SHADOW_UNIT);
    if (s->is_shiny)
        line(s, "vec3 mirror = reflect(pu.xyz, n) * inversesqrt(dot(pu.xyz, pu.xyz));");
    for (int i = 0; i < s->peer->light_count; i++)
        if (s->key.lights >> i & 1)
            write_light(s, i);
    line(s, "vec3 albedo = texel.rgb * texel.rgb * factor.rgb, linear = albedo * diffuse;");
    if (s->is_shiny) {
        bool is_packed = s->is_bumpy && m->maps[FX_MAP_ROUGHNESS].image != FX_NONE;
        line(s, "float ks = (" REAL " - " REAL " * %s) * strength.a;", m->specular,
             m->specular * m->roughness, is_packed ? "bump.a" : "rough.g");
        line(s, "linear += highlight * ks * (albedo * " REAL " + " REAL ");",
             s->paint->mean_metalness, 1 - s->paint->mean_metalness);
    }
    if (m->emission[0] + m->emission[1] + m->emission[2] > 0)
        line(s, "linear += glow.rgb * glow.rgb * (" VEC3 " * " REAL ");", XYZ(m->emission),
             look->exposure);
    line(s, "vec3 pixel = sqrt(linear);"); /* the framebuffer clamps */
}

static void write_fragment_stage(shader *s)
{
    const fx_material *m = s->material;
    start_stage(s, 1);
    if (!m) {
        line(s, "void main() {}");
        return;
    }
    for (int i = 0; i <= SHADOW_UNIT; i++)
        line(s, "uniform sampler2D map%d;", i);
    line(s, "const int LIGHTS = %d;", s->peer->light_count + 1);
    line(s, "uniform vec4 places[LIGHTS]; uniform vec3 axes[LIGHTS], energies[LIGHTS];");
    line(s, "out vec4 color; void main() {");
    write_fetch(s, "texel", FX_MAP_COLOR);
    line(s, "vec4 factor = vec4(" VEC3 ", " REAL ")%s;", XYZ(m->color), m->color[3],
         s->key.has_colors ? " * tint" : "");
    line(s, "float alpha = texel.a * factor.a;");
    if (s->is_lit)
        write_lighting(s);
    else
        line(s, "vec3 pixel = texel.rgb * sqrt(factor.rgb);");
    if (m->alpha_mode == FX_ALPHA_MASK)
        line(s, "if (alpha < " REAL ") discard;", m->alpha_cutoff);
    if (!s->key.is_depth_only)
        line(s, "color = vec4(pixel, %s);", m->alpha_mode == FX_ALPHA_BLEND ? "alpha" : "1.0");
    line(s, "}");
}

static GLuint compile(const peer *p, const paint *surface, program key)
{
    const fx_material *m = surface->source;
    shader s = {.peer = p, .paint = surface, .material = m, .key = key};
    for (int i = FX_MAP_COUNT - 1; i >= 0; i--)
        if (surface->textures[i])
            s.uv_map = &m->maps[i];
    s.is_lit = !key.is_depth_only && !m->unlit;
    s.is_shiny = s.is_lit && key.lights && m->specular > 0 && surface->mean_roughness < 1;
    s.is_bumpy = s.is_lit && surface->textures[FX_MAP_NORMAL];
    s.needs_position = s.is_shiny;
    for (int i = 0; i < p->light_count; i++)
        s.needs_position |= (key.lights >> i & 1) && p->places[i][3] != 0;
    write_vertex_stage(&s);
    write_fragment_stage(&s);
    return link_program(s.text[0], s.text[1]);
}

program *find_program(peer *p, paint *surface, program key)
{
    for (program *known = surface->programs; known; known = known->next)
        if (known->lights == key.lights && known->has_colors == key.has_colors &&
            known->is_depth_only == key.is_depth_only)
            return known;
    key.next = surface->programs;
    key.name = compile(p, surface, key);
    key.clip = glGetUniformLocation(key.name, "clip");
    key.model = glGetUniformLocation(key.name, "model");
    key.normal = glGetUniformLocation(key.name, "normal");
    key.places = glGetUniformLocation(key.name, "places");
    key.axes = glGetUniformLocation(key.name, "axes");
    key.energies = glGetUniformLocation(key.name, "energies");
    glUseProgram(key.name);
    for (int i = 0; i <= SHADOW_UNIT; i++) {
        char sampler[16];
        snprintf(sampler, sizeof sampler, "map%d", i);
        glUniform1i(glGetUniformLocation(key.name, sampler), i);
    }
    surface->programs = take(&p->arena, 1, sizeof key);
    *surface->programs = key;
    return surface->programs;
}
