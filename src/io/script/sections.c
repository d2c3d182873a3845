/* From files to sections with parsed values. */
#include "io/read.h"
#include "io/script/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool blame_entry(fx_script_reader *reader, const fx_entry *entry)
{
    return fx_fail_in(reader->err, "%s:%d: %.64s", entry->file, entry->line, entry->key);
}

static bool blame(fx_script_reader *reader, const fx_section *section, const fx_entry *entry)
{
    if (section->line == 0)
        return fx_fail_in(reader->err, "%s: node \"%.64s\": %s%s%.64s", section->file,
                          section->name, section->kind->name, entry ? "." : "",
                          entry ? entry->key : "");
    if (entry)
        return blame_entry(reader, entry);
    return fx_fail_in(reader->err, "%s:%d: [%s%s%.64s]", section->file, section->line,
                      section->kind->name, *section->name ? " " : "", section->name);
}

bool fx_section_blame(fx_script_reader *reader, const fx_section *section, const char *key)
{
    return blame(reader, section, key ? fx_section_entry(section, key) : NULL);
}

bool fx_section_fail(fx_script_reader *reader, const fx_section *section, const char *key,
                     const char *format, ...)
{
    char cause[sizeof reader->err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fx_fail(reader->err, FX_BAD_INPUT, "%s", cause);
    return fx_section_blame(reader, section, key);
}

bool fx_section_over_limit(fx_script_reader *reader, const fx_section *section, const char *key,
                           int limit, const char *things)
{
    fx_fail(reader->err, FX_OVER_LIMIT, "this makes more than %d %s", limit, things);
    return fx_section_blame(reader, section, key);
}

/* ---- Looking things up */

static fx_entry *own_entry(const fx_section *section, const char *key)
{
    for (int i = 0; i < section->entries.count; i++)
        if (fx_same_name(section->entries.items[i].key, key))
            return &section->entries.items[i];
    return NULL;
}

const fx_entry *fx_section_entry(const fx_section *section, const char *key)
{
    const fx_entry *entry = NULL;
    for (int depth = 0; section && !entry && depth <= FX_MAX_CHAIN; depth++) {
        entry = own_entry(section, key);
        section = section->like;
    }
    return entry;
}

void *fx_section_values(const fx_section *section, const fx_key_group *group)
{
    for (int i = 0; i < FX_MAX_KEY_GROUPS; i++)
        if (section->kind->groups[i] == group)
            return section->values[i];
    return NULL;
}

fx_section *fx_find_section(const fx_script_reader *reader, const fx_section_kind *kind,
                            const char *name)
{
    fx_section *section = reader->buckets[fx_hash_word(name) % FX_SECTION_BUCKETS];
    while (section && (section->kind != kind || !fx_same_name(section->name, name)))
        section = section->next_in_bucket;
    return section;
}

fx_section *fx_need_section(fx_script_reader *reader, const fx_section *from, const char *key,
                            const fx_section_kind *kind, const char *name)
{
    fx_section *section = fx_find_section(reader, kind, name);
    if (section)
        return section;
    fx_speller speller = {.word = name};
    for (int i = 0; i < reader->section_count; i++)
        if (reader->sections[i]->kind == kind && reader->sections[i] != from)
            fx_speller_offer(&speller, reader->sections[i]->name);
    fx_section_fail(reader, from, key, "there is no [%s %.64s]%s", kind->name, name, speller.hint);
    return NULL;
}

/* With a speller, it is offered each key that is passed over. */
static const fx_key *find_key(const fx_section_kind *kind, const char *name, fx_speller *speller)
{
    for (int g = 0; g < FX_MAX_KEY_GROUPS && kind->groups[g]; g++) {
        for (int i = 0; i < kind->groups[g]->key_count; i++) {
            const fx_key *key = &kind->groups[g]->keys[i];
            if (fx_same_name(key->name, name))
                return key;
            if (speller)
                fx_speller_offer(speller, key->name);
        }
    }
    return NULL;
}

/* ---- Gathering */

bool fx_section_set(fx_script_reader *reader, fx_section *section, fx_entry entry)
{
    const fx_section_kind *kind = section->kind;
    bool may_be_like = !kind->is_single && section->line > 0;
    if (!find_key(kind, entry.key, NULL) && !(may_be_like && fx_same_name(entry.key, "like"))) {
        fx_speller speller = {.word = entry.key};
        find_key(kind, entry.key, &speller);
        fx_speller_offer(&speller, may_be_like ? "like" : "");
        fx_fail(reader->err, FX_BAD_INPUT, "[%s] has no such key%s", kind->name, speller.hint);
        return blame(reader, section, &entry);
    }
    fx_entry *earlier = own_entry(section, entry.key);
    if (!earlier)
        return fx_add_entry(&section->entries, entry, &reader->scratch) ||
               fx_fail_memory(reader->err);
    if (earlier->file == entry.file && entry.line > 0) {
        fx_fail(reader->err, FX_BAD_INPUT, "it is already set, in line %d", earlier->line);
        return blame_entry(reader, &entry);
    }
    *earlier = entry;
    return true;
}

static const fx_section_kind *find_kind(fx_script_reader *reader, const fx_entry *heading)
{
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++)
        if (fx_same_name((*kind)->name, heading->key))
            return *kind;
    fx_speller speller = {.word = heading->key};
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++)
        fx_speller_offer(&speller, (*kind)->name);
    fx_fail(reader->err, FX_BAD_INPUT, "%s:%d: [%.64s]: no such kind of section%s", heading->file,
            heading->line, heading->key, speller.hint);
    return NULL;
}

static fx_section *add_section(fx_script_reader *reader, fx_section draft)
{
    if (reader->section_count == FX_MAX_SECTIONS) {
        fx_section_over_limit(reader, &draft, NULL, FX_MAX_SECTIONS, "sections");
        return NULL;
    }
    fx_section *section = FX_NEW(&reader->scratch, fx_section, 1);
    fx_section **sections = fx_arena_grow(&reader->scratch, reader->sections,
                                          (size_t)reader->section_count, sizeof(fx_section *));
    if (!section || !sections) {
        fx_fail_memory(reader->err);
        return NULL;
    }
    *section = draft;
    reader->sections = sections;
    sections[reader->section_count++] = section;
    if (*draft.name || draft.kind->is_single) {
        fx_section **bucket = &reader->buckets[fx_hash_word(draft.name) % FX_SECTION_BUCKETS];
        section->next_in_bucket = *bucket;
        *bucket = section;
    }
    return section;
}

/* A new section, or the included one that the heading adds to. */
static fx_section *open_section(fx_script_reader *reader, const fx_entry *heading)
{
    fx_section draft = {.kind = find_kind(reader, heading),
                        .name = heading->text,
                        .file = heading->file,
                        .line = heading->line};
    if (!draft.kind)
        return NULL;
    if (draft.kind->is_single && *draft.name) {
        fx_section_fail(reader, &draft, NULL, "a [%s] takes no name", draft.kind->name);
        return NULL;
    }
    fx_section *earlier = fx_find_section(reader, draft.kind, draft.name);
    if (!earlier)
        return add_section(reader, draft);
    if (earlier->file == draft.file) {
        fx_section_fail(reader, &draft, NULL, "there is already one, in line %d", earlier->line);
        return NULL;
    }
    earlier->file = draft.file;
    earlier->line = draft.line;
    return earlier;
}

static const char *resolve_path(fx_script_reader *reader, const char *from, const char *name)
{
    static const char builtin[] = "builtin:";
    const char *rest = fx_after_prefix(name, builtin);
    char *path =
        fx_resolve_path(rest ? "" : from, rest ? rest : name, &reader->scratch, reader->err);
    if (!path || !rest)
        return path;
    size_t size = sizeof builtin + strlen(path);
    char *whole = FX_NEW(&reader->scratch, char, size);
    if (whole)
        snprintf(whole, size, "%s%s", builtin, path);
    else
        fx_fail_memory(reader->err);
    return whole;
}

const char *fx_next_path(fx_script_reader *reader, const fx_entry *entry, const char **list)
{
    const char *name = fx_next_item(&reader->scratch, list);
    if (!name)
        fx_fail_memory(reader->err);
    return name ? resolve_path(reader, entry->file, name) : NULL;
}

static const fx_entry *find_in_scene(const fx_entries *entries, const char *key)
{
    bool is_in_scene = false;
    for (const fx_entry *entry = entries->items; entry && entry < entries->items + entries->count;
         entry++) {
        if (entry->is_heading)
            is_in_scene = fx_same_name(entry->key, "scene");
        else if (is_in_scene && fx_same_name(entry->key, key))
            return entry;
    }
    return NULL;
}

/* Before anything else, since a later version's keys would only seem to be misspelt. */
static bool check_version(fx_script_reader *reader, const fx_entry *entry)
{
    fx_scene_keys keys = {0};
    if (!entry)
        return true;
    if (!fx_parse_value(find_key(&fx_scene_section, "version", NULL), entry->text, &keys,
                        &reader->scratch, reader->err))
        return blame_entry(reader, entry);
    if (keys.version <= FX_SCRIPT_VERSION)
        return true;
    fx_fail(reader->err, FX_UNSUPPORTED, "version %d needs a newer Fixel; this one reads up to %d",
            keys.version, FX_SCRIPT_VERSION);
    return blame_entry(reader, entry);
}

static bool read_file(fx_script_reader *reader, const char *path, const fx_entry *includer);

static bool include_file(fx_script_reader *reader, const fx_entry *entry, const char *path)
{
    for (int i = 0; i < reader->file_count; i++) {
        if (strcmp(reader->scene_files[i].path, path) != 0)
            continue;
        if (!reader->scene_files[i].is_open)
            return true;
        fx_fail(reader->err, FX_BAD_INPUT, "%s would include itself", path);
        return blame_entry(reader, entry);
    }
    if (reader->file_count < FX_MAX_CHAIN)
        return read_file(reader, path, entry);
    fx_fail(reader->err, FX_OVER_LIMIT, "more than %d files are included; do they go in a circle?",
            FX_MAX_CHAIN);
    return blame_entry(reader, entry);
}

static bool read_includes(fx_script_reader *reader, const fx_entry *entry)
{
    for (const char *list = entry ? entry->text : NULL; list && *list;) {
        const char *path = fx_next_path(reader, entry, &list);
        if (!path)
            return blame_entry(reader, entry);
        if (!include_file(reader, entry, path))
            return false;
    }
    return true;
}

static bool read_file(fx_script_reader *reader, const char *path, const fx_entry *includer)
{
    const fx_files *files = reader->files;
    fx_bytes text;
    fx_entries entries;
    if (!fx_read_file(path, files, &text, reader->err))
        return includer && blame_entry(reader, includer);
    bool ok = fx_split_lines(path, text, &reader->scratch, &entries, reader->err);
    fx_release_file(files, text);
    int file = reader->file_count++;
    reader->scene_files[file].path = path;
    reader->scene_files[file].is_open = true;
    ok = ok && check_version(reader, find_in_scene(&entries, "version")) &&
         read_includes(reader, find_in_scene(&entries, "include"));
    reader->scene_files[file].is_open = false;
    fx_section *section = NULL;
    for (int i = 0; ok && i < entries.count; i++) {
        if (entries.items[i].is_heading)
            section = open_section(reader, &entries.items[i]);
        ok = section &&
             (entries.items[i].is_heading || fx_section_set(reader, section, entries.items[i]));
    }
    return ok;
}

static bool link_likes(fx_script_reader *reader)
{
    for (int i = 0; i < reader->section_count; i++) {
        fx_section *section = reader->sections[i];
        const fx_entry *like = own_entry(section, "like");
        if (!like)
            continue;
        section->like = fx_need_section(reader, section, "like", section->kind, like->text);
        if (!section->like)
            return false;
    }
    for (int i = 0; i < reader->section_count; i++) {
        int depth = 0;
        for (const fx_section *link = reader->sections[i]; link; link = link->like)
            if (++depth > FX_MAX_CHAIN)
                return fx_section_fail(reader, reader->sections[i], "like",
                                       "the likes go in a circle, or more than %d deep",
                                       FX_MAX_CHAIN);
    }
    return true;
}

bool fx_read_sections(fx_script_reader *reader, const char *path)
{
    if (!read_file(reader, path, NULL))
        return false;
    /* A half-saved file must not replace a good scene. */
    if (reader->section_count == 0)
        return fx_fail(reader->err, FX_BAD_INPUT, "%s: there is no section in it", path);
    fx_section scene = {.kind = &fx_scene_section, .name = "", .file = path, .line = 1};
    return (fx_find_section(reader, scene.kind, "") || add_section(reader, scene)) &&
           link_likes(reader);
}

/* ---- Parsing */

static bool parse_key(fx_script_reader *reader, const fx_section *section, const fx_key *key,
                      void *values)
{
    fx_arena *arena = &reader->model->arena;
    const fx_entry *entry = fx_section_entry(section, key->name);
    if (!entry && key->fallback == FX_REQUIRED)
        return fx_section_fail(reader, section, NULL, "it needs the key '%s'", key->name);
    if (key->fallback && *key->fallback &&
        !fx_parse_value(key, key->fallback, values, arena, reader->err))
        return false;
    if (!entry)
        return true;
    const char *text = entry->text;
    reader->value_bytes += strlen(text);
    if (reader->value_bytes > (size_t)FX_MAX_VALUE_MB << 20)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_VALUE_MB, "MB of values");
    if (key->type == FX_KEY_PATH && *text)
        text = resolve_path(reader, entry->file, text);
    if (!text || !fx_parse_value(key, text, values, arena, reader->err))
        return blame(reader, section, entry);
    const fx_keyed *keyed = (const void *)((char *)values + key->offset);
    reader->script->changes |= fx_is_keyed(key->type) && keyed->motion;
    return true;
}

bool fx_section_parse(fx_script_reader *reader, fx_section *section)
{
    for (int g = 0; g < FX_MAX_KEY_GROUPS && section->kind->groups[g]; g++) {
        const fx_key_group *group = section->kind->groups[g];
        section->values[g] = fx_arena_alloc(&reader->model->arena, 1, group->size);
        if (!section->values[g])
            return fx_fail_memory(reader->err);
        for (int i = 0; i < group->key_count; i++)
            if (!parse_key(reader, section, &group->keys[i], section->values[g]))
                return false;
    }
    return true;
}
