#include "effects/particles/particles.h"
#include "io/script/reader.h"

#define KEY(...) FX_KEY(fx_particle_keys, __VA_ARGS__)
static const fx_key particle_keys[] = {
    KEY(count, INTEGER, "200", FX_RANGE(1, FX_MAX_MOTES), "How many are born in each `life`."),
    KEY(life, NUMBER, "2", FX_RANGE(0.001, FX_LARGEST), "The most seconds that one lasts."),
    KEY(variation, NUMBER, "0.4", FX_RANGE(0, 0.99),
        "How much their lives, sizes and shades differ."),
    KEY(start, NUMBER, "-1e9", FX_ANY, "When the first is born."),
    KEY(stop, NUMBER, "1e9", FX_ANY, "When the last is born."),
    KEY(burst, SWITCH, "off", FX_ANY, "They are all born at `start`, once."),
    KEY(amount, KEYED_NUMBER, "1", FX_UNIT, "The share of them that is born at each moment."),
    KEY(source, KEYED_SPLINE, "0 0 0", FX_ANY,
        "Where they are born. Key this to leave them behind: keying `position` carries them "
        "along."),
    KEY(area, VECTOR, "0 0 0", FX_NOT_NEGATIVE,
        "The size of a box round the source that they are born in."),
    KEY(velocity, VECTOR, "0 1 0", FX_ANY, "At birth, in metres a second."),
    KEY(spread, NUMBER, "0.5", FX_NOT_NEGATIVE,
        "A random speed, in any direction, is added up to this."),
    KEY(gravity, NUMBER, "0", FX_ANY,
        "Down the world's y. The Earth's is 9.8, and smoke's is negative."),
    KEY(drag, NUMBER, "0", FX_NOT_NEGATIVE,
        "They coast for as far as 1 / drag seconds would take them."),
    KEY(wander, NUMBER, "0", FX_NOT_NEGATIVE, "How far each drifts to and fro."),
    KEY(attractor, VECTOR, "0 0 0", FX_ANY,
        "The point that `pull` draws them to, and that the vortex turns about."),
    KEY(pull, NUMBER, "0", FX_UNIT, "The share of the way there that each has come when it ends."),
    KEY(vortex, NUMBER, "0", FX_ANY,
        "Degrees a second, over a whole life. It quickens as they are pulled in."),
    KEY(vortex_axis, VECTOR, "0 1 0", FX_ANY, "The direction that it turns about."),
    KEY(size, NUMBER, "0.1", FX_NOT_NEGATIVE, "The width of one at birth."),
    KEY(end_size, NUMBER, "", FX_NOT_NEGATIVE, "And at its end. The same, if it is left out."),
    KEY(stretch, NUMBER, "0", FX_NOT_NEGATIVE,
        "Each is drawn out along this many seconds of its way, as a spark is."),
    KEY(trail, NUMBER, "0", FX_NOT_NEGATIVE,
        "Each trails a ribbon along this many seconds of its way."),
    KEY(blend, CHOICE, "add", FX_ONE_OF("add alpha"),
        "Light adds, and smoke or dust hides what is behind it."),
    KEY(color, KEYED_COLOR, "1", FX_NOT_NEGATIVE, "At birth. Particles are unlit."),
    KEY(end_color, KEYED_COLOR, "", FX_NOT_NEGATIVE, "At the end. The same, if it is left out."),
    KEY(glow, KEYED_NUMBER, "1", FX_NOT_NEGATIVE, "Multiplies both colours. Above 1 they bloom."),
    KEY(alpha, KEYED_NUMBER, "1", FX_UNIT, "Fades them all."),
    KEY(fade_in, NUMBER, "0.1", FX_UNIT, "The share of a life in which one appears."),
    KEY(fade_out, NUMBER, "0.5", FX_UNIT, "And in which it goes."),
    KEY(softness, NUMBER, "1", FX_NOT_NEGATIVE,
        "One fades over this share of its radius in front of a surface."),
    KEY(material, NAME, "", FX_ANY,
        "Its colour map replaces the round blob. With an `alpha_mode` of blend, so does that map's "
        "alpha."),
    KEY(spin, NUMBER, "0", FX_NOT_NEGATIVE,
        "Such a picture turns at up to this many degrees a second."),
};
static const fx_key_group particle_group = FX_KEY_GROUP(NULL, fx_particle_keys, particle_keys);

#undef KEY
#define KEY(...) FX_KEY(fx_bolt_keys, __VA_ARGS__)
static const fx_key bolt_keys[] = {
    KEY(from, KEYED_VECTOR, "0 2 0", FX_ANY, "Where it starts."),
    KEY(to, KEYED_VECTOR, "0 0 0", FX_ANY, "Where it strikes."),
    KEY(wander, NUMBER, "0", FX_NOT_NEGATIVE, "How far from there each strike may land."),
    KEY(rate, NUMBER, "6", FX_RANGE(0, 100), "Strikes a second. Each fades into the next."),
    KEY(jag, NUMBER, "0.15", FX_UNIT, "How far it strays, as a share of its length."),
    KEY(branches, INTEGER, "3", FX_RANGE(0, 32), "Forks in each strike."),
    KEY(width, NUMBER, "0.04", FX_POSITIVE, "Of its trunk."),
    KEY(color, KEYED_COLOR, "0.5 0.65 1", FX_NOT_NEGATIVE, "It casts no light: give it a [light]."),
    KEY(glow, KEYED_NUMBER, "12", FX_NOT_NEGATIVE, "Multiplies the colour. Above 1 it blooms."),
    KEY(alpha, KEYED_NUMBER, "1", FX_UNIT, "Fades it."),
};
static const fx_key_group bolt_group = FX_KEY_GROUP(NULL, fx_bolt_keys, bolt_keys);

static bool add_emitters(fx_script_reader *reader, const fx_section *section, fx_emitter emitter)
{
    reader->mote_count += (int64_t)fx_emitter_motes(&emitter) * section->node_count;
    if (reader->mote_count > FX_MAX_MOTES)
        return fx_section_over_limit(reader, section, emitter.bolt ? NULL : "count", FX_MAX_MOTES,
                                     "particles, with 16 more for each trail");
    reader->script->changes = true;
    for (int i = 0; i < section->node_count; i++) {
        emitter.node = section->nodes[i];
        if (!FX_SCRIPT_ADD(reader, emitter, emitter))
            return false;
    }
    return true;
}

static bool build_particles(fx_script_reader *reader, fx_section *section)
{
    fx_particle_keys *keys = section->values[0];
    if (!fx_section_entry(section, "end_size"))
        keys->end_size = keys->size;
    if (!fx_section_entry(section, "end_color"))
        keys->end_color = keys->color;
    if (keys->burst && !fx_section_entry(section, "start"))
        keys->start = 0;
    if (keys->vortex != 0 && fx_dot(keys->vortex_axis, keys->vortex_axis) == 0)
        return fx_section_fail(reader, section, "vortex_axis",
                               "a vortex needs a direction to turn about");
    fx_emitter emitter = {.material = FX_NONE, .particles = keys};
    if (keys->material) {
        emitter.material = fx_use_material(reader, section, "material", keys->material);
        if (emitter.material == FX_NONE)
            return false;
    }
    return add_emitters(reader, section, emitter);
}

static bool build_bolt(fx_script_reader *reader, fx_section *section)
{
    return add_emitters(reader, section,
                        (fx_emitter){.material = FX_NONE, .bolt = section->values[0]});
}

const fx_section_kind fx_particles_section = {
    .name = "particles",
    .help = "Sparks, smoke, dust or wisps. See [particles.md](particles.md).",
    .groups = {&particle_group, FX_PLACED},
    .build = build_particles,
};

const fx_section_kind fx_lightning_section = {
    .name = "lightning",
    .help = "A forked bolt that strikes again and again.",
    .groups = {&bolt_group, FX_PLACED},
    .build = build_bolt,
};
