/* Sections that are written as a glTF node's extras. Other programs keep their own things there, so
 * a tag that cannot be parsed is a warning. One that is understood and cannot be met is an error.
 */
#include "io/script/reader.h"

/* The key that a tag sets in sections of this kind, or NULL. */
static const char *key_of(const fx_section_kind *kind, const char *tag)
{
    const char *rest = fx_after_prefix(tag, kind->name);
    if (fx_same_name(tag, kind->tag))
        return kind->tag_key;
    return rest && *rest == '.' ? rest + 1 : NULL;
}

static bool warn_and_go_on(fx_script_reader *reader)
{
    return reader->err->status == FX_BAD_INPUT &&
           (fx_model_warn(reader->model, "%s", reader->err->message) ||
            fx_fail_memory(reader->err));
}

static bool apply_kind(fx_script_reader *reader, const fx_section_kind *kind, const char *path,
                       fx_node_range scope, int index)
{
    const fx_node *node = &reader->model->nodes[index];
    fx_section section = {.kind = kind,
                          .name = node->name,
                          .file = path,
                          .node_count = 1,
                          .nodes = &index,
                          .scope = scope};
    for (int i = 0; i < node->tag_count; i++) {
        fx_entry entry = {key_of(kind, node->tags[i].key), node->tags[i].value, .file = path};
        if (entry.key && !fx_section_set(reader, &section, entry) && !warn_and_go_on(reader))
            return false;
    }
    if (section.entries.count == 0)
        return true;
    if (!fx_section_parse(reader, &section))
        return warn_and_go_on(reader);
    return (!kind->build || kind->build(reader, &section)) &&
           (!kind->link || kind->link(reader, &section));
}

bool fx_apply_tags(fx_script_reader *reader, const char *path, fx_node_range nodes)
{
    for (int i = nodes.first; i < nodes.first + nodes.count; i++) {
        if (reader->model->nodes[i].tag_count == 0)
            continue;
        for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++)
            if ((*kind)->tag && !apply_kind(reader, *kind, path, nodes, i))
                return false;
    }
    return true;
}
