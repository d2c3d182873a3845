#include "io/script/read_scene.h"

#include "effects/portal/portals.h"
#include "io/model_limits.h"
#include "io/read.h"
#include "io/script/prototype.h"

#include <string.h>

bool fx_script_extend(fx_script_reader *reader, void *array_address, int *count, int wanted,
                      size_t size)
{
    for (void *items; *count < wanted; ++*count) {
        memcpy(&items, array_address, sizeof items);
        items = fx_arena_grow(&reader->model->arena, items, (size_t)*count, size);
        if (!items)
            return fx_fail_memory(reader->err);
        memcpy(array_address, &items, sizeof items);
    }
    return true;
}

bool fx_section_build(fx_script_reader *reader, fx_section *section)
{
    if (section->state == FX_BUILT)
        return true;
    if (section->state == FX_BUILDING)
        return fx_section_fail(reader, section, "parent", "the parents go in a circle");
    if (reader->depth == FX_MAX_CHAIN)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_CHAIN, "parents in a chain");
    section->state = FX_BUILDING;
    reader->depth++;
    bool ok =
        (!fx_section_values(section, &fx_placement_keys) || fx_place_section(reader, section)) &&
        (!section->kind->build || section->kind->build(reader, section));
    reader->depth--;
    section->state = FX_BUILT;
    return ok;
}

static void pass_switches_down(fx_model *model)
{
    for (int i = 0; i < model->node_count; i++) {
        fx_node *node = &model->nodes[i];
        if (node->parent != FX_NONE) {
            node->is_hidden |= model->nodes[node->parent].is_hidden;
            node->casts_no_shadow |= model->nodes[node->parent].casts_no_shadow;
        }
    }
}

static bool read_scene_file(fx_script_reader *reader, const char *path)
{
    bool ok = fx_read_sections(reader, path);
    for (int i = 0; ok && i < reader->section_count; i++)
        ok = fx_section_parse(reader, reader->sections[i]);
    for (int i = 0; ok && i < reader->section_count; i++)
        ok = fx_section_build(reader, reader->sections[i]);
    for (int i = 0; ok && i < reader->section_count; i++)
        ok = !reader->sections[i]->kind->link ||
             reader->sections[i]->kind->link(reader, reader->sections[i]);
    return ok && fx_drop_unused_materials(reader) &&
           (fx_check_instances(reader->model, 0, reader->err) ||
            fx_fail_in(reader->err, "%s", path));
}

static bool read_model_file(fx_script_reader *reader, const char *path)
{
    return fx_read_model(path, reader->files, NULL, reader->model, reader->err) &&
           fx_apply_tags(reader, path, (fx_node_range){0, reader->model->node_count});
}

bool fx_read_scene(const char *path, const fx_files *files, const fx_jobs *jobs, fx_model *model,
                   fx_script *script, fx_error *err)
{
    fx_error unwanted;
    fx_script_reader reader = {
        .files = files, .model = model, .script = script, .err = err ? err : &unwanted};
    bool is_scene_file = fx_has_extension(path, ".ini");
    bool ok = (is_scene_file ? read_scene_file : read_model_file)(&reader, path);
    fx_arena_free(&reader.scratch);
    script->changes |= script->actor_count || script->shake_count || script->caption_count ||
                       script->camera_count > 1;
    if (ok && script->portals && !fx_portals_finish(script->portals, model))
        return fx_fail_memory(err);
    if (ok)
        pass_switches_down(model);
    return ok && fx_decode_images(model, jobs, err);
}
