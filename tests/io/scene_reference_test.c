/* Writes docs/scene-reference.md from the table of keys (`make reference`), or checks that it is
 * current. */
#include "tests/support/check.h"

#include "io/script/reader.h"

#include <stdio.h>
#include <string.h>

#define PAGE "docs/scene-reference.md"
#define TABLE_HEAD "\n| key | value | default | meaning |\n| --- | --- | --- | --- |\n"

static void write_type(FILE *out, const fx_key *key)
{
    static const char *const names[] = {
        [FX_KEY_SWITCH] = "on or off",
        [FX_KEY_INTEGER] = "whole number",
        [FX_KEY_INTEGERS] = "3 whole numbers",
        [FX_KEY_NUMBER] = "number",
        [FX_KEY_PAIR] = "pair",
        [FX_KEY_VECTOR] = "vector",
        [FX_KEY_COLOR] = "colour",
        [FX_KEY_KEYED_SWITCH] = "keyed on or off",
        [FX_KEY_KEYED_NUMBER] = "keyed number",
        [FX_KEY_KEYED_VECTOR] = "keyed vector",
        [FX_KEY_KEYED_SPLINE] = "keyed vector, on a spline",
        [FX_KEY_KEYED_COLOR] = "keyed colour",
        [FX_KEY_PAIRS] = "list of pairs",
        [FX_KEY_POINTS] = "list of vectors",
        [FX_KEY_CHOICE] = "one of",
        [FX_KEY_TEXT] = "text",
        [FX_KEY_NAME] = "name",
        [FX_KEY_PATH] = "path",
    };
    fputs(names[key->type], out);
    if (key->choices)
        fprintf(out, " `%s`", key->choices);
    else if (key->high < FX_LARGEST && key->type != FX_KEY_KEYED_SWITCH)
        fprintf(out, ", %g to %g", key->low, key->high);
    else if (key->low > 0 && key->low < 1)
        fputs(", above 0", out);
    else if (key->low > -FX_LARGEST && key->type != FX_KEY_KEYED_SWITCH)
        fprintf(out, ", from %g", key->low);
}

static void write_keys(FILE *out, const fx_key_group *group)
{
    for (const fx_key *key = group->keys; key < group->keys + group->key_count; key++) {
        fprintf(out, "| `%s` | ", key->name);
        write_type(out, key);
        if (key->fallback && *key->fallback)
            fprintf(out, " | `%s` | %s |\n", key->fallback, key->help);
        else
            fprintf(out, " | %s | %s |\n", key->fallback ? "" : "required", key->help);
    }
}

static void write_kind(FILE *out, const fx_section_kind *kind)
{
    fprintf(out, "\n## [%s]\n\n%s\n", kind->name, kind->help);
    if (kind->tag)
        fprintf(out, "\nIn glTF, a node's tag `%s` sets `%s`, and `%s.KEY` sets any key.\n",
                kind->tag, kind->tag_key, kind->name);
    if (!kind->groups[0]->title)
        fputs(TABLE_HEAD, out);
    for (int g = 0; g < FX_MAX_KEY_GROUPS && kind->groups[g]; g++)
        if (!kind->groups[g]->title)
            write_keys(out, kind->groups[g]);
    int shared = 0;
    for (int g = 0; g < FX_MAX_KEY_GROUPS && kind->groups[g]; g++) {
        const char *title = kind->groups[g]->title;
        if (!title)
            continue;
        fprintf(out, "%s[%s](#", shared++ ? ", " : "\nShared keys: ", title);
        for (; *title; title++)
            fputc(*title == ' ' ? '-' : *title | 0x20, out);
        fputc(')', out);
    }
    fputs(shared ? ".\n" : "", out);
}

static const fx_section_kind *first_kind_with(const fx_key_group *group)
{
    for (const fx_section_kind *const *kind = fx_section_kinds;; kind++)
        for (int g = 0; g < FX_MAX_KEY_GROUPS; g++)
            if ((*kind)->groups[g] == group)
                return *kind;
}

static void write_page(FILE *out)
{
    fputs("# Scene file reference\n\n"
          "Every section and key. [The guide](scene-files.md) shows how values are written and\n"
          "keyed, and how `like` copies one section's keys into another. `make reference` writes\n"
          "this page from the table in `src/io/script/`.\n",
          out);
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++)
        write_kind(out, *kind);
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++) {
        for (int g = 0; g < FX_MAX_KEY_GROUPS && (*kind)->groups[g]; g++) {
            const fx_key_group *group = (*kind)->groups[g];
            if (group->title && first_kind_with(group) == *kind) {
                fprintf(out, "\n## %s\n" TABLE_HEAD, group->title);
                write_keys(out, group);
            }
        }
    }
}

static void the_reference_is_current(void **state)
{
    (void)state;
    FILE *kept = fopen(PAGE, "r"), *fresh = tmpfile();
    assert_non_null(kept);
    assert_non_null(fresh);
    write_page(fresh);
    assert_int_equal(fseek(fresh, 0, SEEK_SET), 0);
    for (int line = 1, c = 0; c != EOF; line += c == '\n') {
        c = fgetc(fresh);
        if (c != fgetc(kept))
            fail_msg(PAGE ":%d is out of date: run `make reference`", line);
    }
    fclose(kept);
    fclose(fresh);
}

static int count_keys_called(const fx_section_kind *kind, const char *name)
{
    int count = 0;
    for (int g = 0; g < FX_MAX_KEY_GROUPS && kind->groups[g]; g++)
        for (int i = 0; i < kind->groups[g]->key_count; i++)
            count += strcmp(kind->groups[g]->keys[i].name, name) == 0;
    return count;
}

static void keys_are_distinct_and_their_defaults_parse(void **state)
{
    (void)state;
    fx_arena arena = {0};
    fx_error err;
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++) {
        assert_int_equal(count_keys_called(*kind, "like"), 0);
        for (int g = 0; g < FX_MAX_KEY_GROUPS && (*kind)->groups[g]; g++) {
            const fx_key_group *group = (*kind)->groups[g];
            void *values = fx_arena_alloc(&arena, 1, group->size);
            for (const fx_key *key = group->keys; key < group->keys + group->key_count; key++) {
                if (count_keys_called(*kind, key->name) != 1)
                    fail_msg("[%s] has two keys called %s", (*kind)->name, key->name);
                if (key->fallback && *key->fallback &&
                    !fx_parse_value(key, key->fallback, values, &arena, &err))
                    fail_msg("[%s] %s: %s", (*kind)->name, key->name, err.message);
            }
        }
    }
    fx_arena_free(&arena);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--write") == 0) {
        FILE *out = fopen(PAGE, "w");
        if (out)
            write_page(out);
        return !out || fclose(out) != 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_current),
        cmocka_unit_test(keys_are_distinct_and_their_defaults_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
