#include "io/script/prototype.h"

#include <stdio.h>
#include <string.h>

typedef struct model_keys {
    const char *file, *node, *material, *replace, *clips_from, *clip, *next_clip;
    bool match_materials, loop, next_loop;
    double speed, offset, next_speed, next_offset;
    fx_keyed fade;
} model_keys;

#define KEY(...) FX_KEY(model_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(file, PATH, FX_REQUIRED, FX_ANY, "A model of any kind that Fixel opens."),
    KEY(node, TEXT, "", FX_ANY, "Places only this node and its children, at the position."),
    KEY(material, NAME, "", FX_ANY, "Replaces all of its materials but those named below."),
    KEY(match_materials, SWITCH, "off", FX_ANY,
        "Replaces each of its materials that has the name of a `[material]`."),
    KEY(replace, TEXT, "", FX_ANY,
        "Replaces some by name, as in `Wood with oak, Iron with brass`."),
    KEY(clips_from, TEXT, "", FX_ANY,
        "Files whose clips it can play too, matched by joint name, with commas between them."),
    KEY(clip, TEXT, "", FX_ANY,
        "A name, an index or `none`. If left out, the first from `clips_from`, or else its own "
        "first."),
    KEY(speed, NUMBER, "1", FX_ANY, "Of the clip. 0 holds a pose."),
    KEY(offset, NUMBER, "0", FX_ANY, "How far into the clip it is at time 0."),
    KEY(loop, SWITCH, "on", FX_ANY, "Off plays the clip once, and holds its ends."),
    KEY(next_clip, TEXT, "", FX_ANY, "The clip that `fade` goes over to."),
    KEY(fade, KEYED_NUMBER, "0", FX_UNIT, "0 is all `clip`, and 1 is all `next_clip`."),
    KEY(next_speed, NUMBER, "1", FX_ANY, "As `speed`, for the next clip."),
    KEY(next_offset, NUMBER, "", FX_ANY,
        "As `offset`. If left out, the next clip starts at the first key of `fade`."),
    KEY(next_loop, SWITCH, "on", FX_ANY, "As `loop`."),
};
static const fx_key_group group = FX_KEY_GROUP(NULL, model_keys, keys);

#undef KEY
#define KEY(...) FX_KEY(fx_technique_keys, __VA_ARGS__)
static const fx_key technique_keys[] = {
    KEY(technique, CHOICE, "file", FX_ONE_OF("file sprite rigid vertex morph skinned"),
        "How its clips are played. Any but `file` is baked once for all copies, cuts to the next "
        "clip halfway through a fade, and keeps its materials and nodes as they start. The keys "
        "below are the techniques' knobs: if left out, they suit the clip."),
    KEY(angles, INTEGER, "", FX_RANGE(1, 64), "Sprite: directions that it is pictured from."),
    KEY(sprite_fps, INTEGER, "", FX_RANGE(1, 60), "Sprite: pictures a second."),
    KEY(sprite_size, INTEGER, "", FX_RANGE(16, 1024), "Sprite: pixels along the longer side."),
    KEY(bake_rate, INTEGER, "", FX_RANGE(1, 120), "Vertex: frames stored a second."),
    KEY(bits, INTEGER, "", FX_RANGE(4, 16), "Vertex: bits for each coordinate."),
    KEY(targets, INTEGER, "", FX_RANGE(2, 64), "Morph: key poses."),
    KEY(weights, INTEGER, "", FX_RANGE(1, 8), "Skinned: joints that move each vertex."),
    KEY(dual_quaternion, SWITCH, "off", FX_ANY, "Skinned: keeps the volume of a twisted limb."),
};
static const fx_key_group technique_group = FX_KEY_GROUP(NULL, fx_technique_keys, technique_keys);

/* ---- Materials */

static const char *material_name(const fx_script_reader *reader, const fx_prototype *p, int index)
{
    return reader->model->materials[p->first_material + index].name;
}

static bool fail_no_material(fx_script_reader *reader, const fx_section *section, const char *key,
                             const fx_prototype *p, const char *name)
{
    fx_speller speller = {.word = name};
    for (int i = 0; i < p->material_count; i++)
        fx_speller_offer(&speller, material_name(reader, p, i));
    return fx_section_fail(reader, section, key, "the model has no material '%.64s'%s", name,
                           speller.hint);
}

bool fx_check_material_edit(fx_script_reader *reader, const fx_section *edit, const char *slash)
{
    const char *name = fx_copy_trimmed(&reader->scratch, edit->name, slash);
    if (!name)
        return fx_fail_memory(reader->err);
    fx_section *section = fx_need_section(reader, edit, NULL, &fx_model_section, name);
    if (!section || !fx_section_build(reader, section))
        return false;
    const model_keys *values = section->values[0];
    const fx_prototype *p = fx_use_prototype(reader, section, values->file, NULL);
    return edit->material || (p && fail_no_material(reader, edit, NULL, p, slash + 1));
}

/* One "OLD with NEW". */
static bool replace_one(fx_script_reader *reader, const fx_section *section, const fx_prototype *p,
                        const char *item, int *materials)
{
    const char *with = NULL;
    for (const char *c = item; *c; c++) {
        const char *after = fx_is_blank(*c) ? fx_after_prefix(c + 1, "with") : NULL;
        with = after && fx_is_blank(*after) ? c : with;
    }
    if (!with)
        return fx_section_fail(reader, section, "replace", "expected 'OLD with NEW', not '%.64s'",
                               item);
    const char *old = fx_copy_trimmed(&reader->scratch, item, with);
    const char *name = fx_copy_trimmed(&reader->scratch, with + 5, with + strlen(with));
    if (!old || !name)
        return fx_fail_memory(reader->err);
    int material = fx_use_material(reader, section, "replace", name);
    bool is_found = false;
    for (int i = 0; i < p->material_count; i++) {
        if (fx_same_name(material_name(reader, p, i), old)) {
            materials[i] = material;
            is_found = true;
        }
    }
    return material != FX_NONE &&
           (is_found || fail_no_material(reader, section, "replace", p, old));
}

static bool is_used(const fx_model *model, const fx_prototype *p, int material)
{
    for (int i = 0; i < p->node_count; i++) {
        const fx_mesh *mesh = p->nodes[i].mesh == FX_NONE ? NULL : &model->meshes[p->nodes[i].mesh];
        for (int k = 0; mesh && k < mesh->primitive_count; k++)
            if (model->primitives[mesh->first_primitive + k].material == material)
                return true;
    }
    return false;
}

static int choose_material(fx_script_reader *reader, const fx_section *section,
                           const fx_prototype *p, int index)
{
    const model_keys *values = section->values[0];
    const char *name = material_name(reader, p, index);
    int own = p->first_material + index;
    if (p->part && !is_used(reader->model, p, own))
        return own;
    if (values->match_materials && fx_find_section(reader, &fx_material_section, name))
        return fx_use_material(reader, section, "match_materials", name);
    return values->material ? fx_use_material(reader, section, "material", values->material) : own;
}

static bool apply_edit(fx_script_reader *reader, const fx_section *section, const char *name,
                       int *material)
{
    size_t size = strlen(section->name) + strlen(name) + 2;
    char *whole = FX_NEW(&reader->scratch, char, size);
    if (!whole)
        return fx_fail_memory(reader->err);
    snprintf(whole, size, "%s/%s", section->name, name);
    fx_section *edit = fx_find_section(reader, &fx_material_section, whole);
    if (edit)
        *material = fx_edit_material(reader, edit, *material);
    return *material != FX_NONE;
}

static bool choose_materials(fx_script_reader *reader, const fx_section *section,
                             const fx_prototype *p, int *materials)
{
    const model_keys *values = section->values[0];
    for (int i = 0; i < p->material_count; i++) {
        materials[i] = choose_material(reader, section, p, i);
        if (materials[i] == FX_NONE)
            return false;
    }
    for (const char *list = values->replace; list;) {
        const char *item = fx_next_item(&reader->scratch, &list);
        if (item ? !replace_one(reader, section, p, item, materials) : !fx_fail_memory(reader->err))
            return false;
    }
    for (int i = 0; i < p->material_count; i++)
        if (!apply_edit(reader, section, material_name(reader, p, i), &materials[i]))
            return false;
    return true;
}

/* ---- Clips */

/* The model's clips that a section can play: its file's, and then those that it borrows. */
typedef struct repertoire {
    int count;
    int *clips;
} repertoire;

static bool learn_clips(fx_script_reader *reader, repertoire *known, int first, int count)
{
    for (int i = 0; i < count; i++) {
        known->clips =
            fx_arena_grow(&reader->scratch, known->clips, (size_t)known->count, sizeof(int));
        if (!known->clips)
            return fx_fail_memory(reader->err);
        known->clips[known->count++] = first + i;
    }
    return true;
}

static bool gather_clips(fx_script_reader *reader, const fx_section *section, fx_prototype *p,
                         repertoire *known)
{
    const model_keys *values = section->values[0];
    if (!learn_clips(reader, known, p->first_clip, p->clip_count))
        return false;
    for (const char *list = values->clips_from; list;) {
        const char *path = fx_next_path(reader, fx_section_entry(section, "clips_from"), &list);
        const fx_loan *loan = path ? fx_lend_clips(reader, p, path) : NULL;
        if (!loan)
            return fx_section_blame(reader, section, "clips_from");
        if (!learn_clips(reader, known, loan->first_clip, loan->clip_count))
            return false;
    }
    return true;
}

/* Leaves `*out` as it is if there is no name. */
static bool find_clip(fx_script_reader *reader, const fx_section *section, const char *key,
                      const repertoire *known, const char *name, int *out)
{
    if (!name)
        return true;
    const fx_clip *clips = reader->model->clips;
    int found = 0;
    while (found < known->count && !fx_same_name(clips[known->clips[found]].name, name))
        found++;
    size_t digits = strspn(name, "0123456789");
    if (found == known->count && digits < 9 && !name[digits])
        found = (int)strtol(name, NULL, 10);
    *out = known->clips && found < known->count ? known->clips[found] : FX_NONE;
    if (*out != FX_NONE || fx_same_name(name, "none"))
        return true;
    fx_speller speller = {.word = name};
    for (int i = 0; i < known->count; i++)
        fx_speller_offer(&speller, clips[known->clips[i]].name);
    return fx_section_fail(reader, section, key, "'%.64s' is not among the model's %d clips%s",
                           name, known->count, speller.hint);
}

static bool cast_actor(fx_script_reader *reader, const fx_section *section, fx_prototype *p,
                       fx_actor *actor)
{
    const model_keys *values = section->values[0];
    const fx_motion *fade = values->fade.motion;
    repertoire known = {0};
    if (!gather_clips(reader, section, p, &known))
        return false;
    int first = known.count > p->clip_count ? p->clip_count : 0;
    *actor = (fx_actor){.player = {.node_count = p->node_count,
                                   .clip = known.count ? known.clips[first] : FX_NONE,
                                   .next_clip = FX_NONE},
                        .speed = values->speed,
                        .offset = values->offset,
                        .loop = values->loop,
                        .next_speed = values->next_speed,
                        .next_offset = values->next_offset,
                        .next_loop = values->next_loop,
                        .fade = values->fade};
    if (!fx_section_entry(section, "next_offset") && fade && fade->key_count)
        actor->next_offset = -fade->keys[0].time * values->next_speed;
    if (!values->next_clip && fx_section_entry(section, "fade"))
        return fx_section_fail(reader, section, "fade", "there is no 'next_clip' to fade to");
    return find_clip(reader, section, "clip", &known, values->clip, &actor->player.clip) &&
           find_clip(reader, section, "next_clip", &known, values->next_clip,
                     &actor->player.next_clip);
}

static bool add_actors(fx_script_reader *reader, const fx_section *section, fx_prototype *p)
{
    fx_actor actor;
    if (!cast_actor(reader, section, p, &actor))
        return false;
    bool plays =
        p->node_count && (actor.player.clip != FX_NONE || actor.player.next_clip != FX_NONE);
    const fx_entry *technique = fx_section_entry(section, "technique");
    actor.technique = fx_section_values(section, &technique_group);
    if (!plays && actor.technique->technique != FX_TECHNIQUE_FILE)
        return fx_section_fail(reader, section, "technique", "the model plays no clip");
    actor.technique->line = technique ? technique->line : section->line;
    actor.technique->file =
        fx_arena_strdup(&reader->model->arena, technique ? technique->file : section->file);
    if (!actor.technique->file)
        return fx_fail_memory(reader->err);
    for (int i = 0; plays && i < section->node_count; i++) {
        actor.holder = section->nodes[i];
        actor.player.first_node = section->inner_starts[i];
        actor.player.node_offset = section->inner_starts[i] - p->first_node;
        if (!FX_SCRIPT_ADD(reader, actor, actor))
            return false;
    }
    return true;
}

static bool build(fx_script_reader *reader, fx_section *section)
{
    const model_keys *values = section->values[0];
    fx_prototype *p = fx_use_prototype(reader, section, values->file, values->node);
    if (!p)
        return false;
    int *materials = FX_NEW(&reader->scratch, int, p->material_count);
    section->inner_starts = FX_NEW(&reader->scratch, int, section->node_count);
    section->inner_count = p->node_count;
    if (!materials || !section->inner_starts)
        return fx_fail_memory(reader->err);
    if (!choose_materials(reader, section, p, materials))
        return false;
    const int *meshes = fx_dress_prototype(reader, p, materials);
    for (int i = 0; meshes && i < section->node_count; i++) {
        int first = fx_place_prototype(reader, section, p, meshes, section->nodes[i]);
        section->inner_starts[i] = first;
        if (first == FX_NONE ||
            !fx_apply_tags(reader, p->path, (fx_node_range){first, p->node_count}))
            return false;
    }
    return meshes && add_actors(reader, section, p);
}

const fx_section_kind fx_model_section = {
    .name = "model",
    .help = "A model from a file, with its lights and without its cameras.",
    .groups = {&group, &technique_group, FX_PLACED},
    .build = build,
};
