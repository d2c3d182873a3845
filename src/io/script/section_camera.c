#include "io/script/reader.h"

#define KEY(...) FX_KEY(fx_camera_keys, __VA_ARGS__)
static const fx_key camera_keys[] = {
    KEY(position, KEYED_SPLINE, "0 1.6 5", FX_ANY, "Of the eye."),
    KEY(target, KEYED_SPLINE, "0 0 0", FX_ANY, "The point that it looks at."),
    KEY(roll, KEYED_NUMBER, "0", FX_ANY, "Degrees that it leans to the right."),
    KEY(fov, KEYED_NUMBER, "50", FX_RANGE(0.01, 179), "Degrees from the bottom to the top."),
    KEY(parent, NAME, "", FX_ANY, "What it rides on: the position and target are in that space."),
    KEY(follow, NAME, "", FX_ANY, "What it watches: the target is in that space."),
    KEY(start, NUMBER, "0", FX_ANY, "When the scene cuts to it."),
    KEY(ortho_height, NUMBER, "0", FX_NOT_NEGATIVE,
        "Above 0: no perspective, and this many metres from the bottom to the top."),
    KEY(near_plane, NUMBER, "0", FX_NOT_NEGATIVE, "Nothing nearer is drawn. 0 is automatic."),
    KEY(far_plane, NUMBER, "0", FX_NOT_NEGATIVE, "Nothing farther is drawn. 0 is automatic."),
};
#undef KEY
static const fx_key_group camera_group = FX_KEY_GROUP(NULL, fx_camera_keys, camera_keys);

/* Leaves `*node` as it is if there is no name. */
static bool find_first_copy(fx_script_reader *reader, const fx_section *section, const char *key,
                            const char *name, int *node)
{
    fx_node_list found = {1, node};
    if (name && !fx_find_nodes(reader, section, key, name, &found))
        return false;
    *node = found.nodes[0];
    return true;
}

static bool build_camera(fx_script_reader *reader, fx_section *section)
{
    const fx_camera_keys *keys = section->values[0];
    if (keys->far_plane > 0 && keys->far_plane <= keys->near_plane)
        return fx_section_fail(reader, section, "far_plane", "it must be beyond the near plane");
    fx_script_camera camera = {.keys = keys, .eye_node = FX_NONE};
    if (!find_first_copy(reader, section, "parent", keys->parent, &camera.eye_node))
        return false;
    camera.target_node = camera.eye_node;
    return find_first_copy(reader, section, "follow", keys->follow, &camera.target_node) &&
           FX_SCRIPT_ADD(reader, camera, camera);
}

const fx_section_kind fx_camera_section = {
    .name = "camera",
    .help = "A view, or a path of them. With none, the camera frames the whole scene.",
    .groups = {&camera_group},
    .build = build_camera,
};

#define KEY(...) FX_KEY(fx_shake_keys, __VA_ARGS__)
static const fx_key shake_keys[] = {
    KEY(start, NUMBER, "0", FX_ANY, "When it strikes."),
    KEY(seconds, NUMBER, "1", FX_NOT_NEGATIVE, "Until it has died away. 0: it never does."),
    KEY(trauma, NUMBER, "1", FX_UNIT, "How hard it strikes."),
    KEY(angle, NUMBER, "3", FX_RANGE(0, 45), "The most that the camera turns, at a trauma of 1."),
    KEY(frequency, NUMBER, "14", FX_RANGE(0, 1000), "Changes of direction a second."),
};
#undef KEY
static const fx_key_group shake_group = FX_KEY_GROUP(NULL, fx_shake_keys, shake_keys);

static bool build_shake(fx_script_reader *reader, fx_section *section)
{
    const fx_shake_keys *keys = section->values[0];
    return FX_SCRIPT_ADD(reader, shake, *keys);
}

const fx_section_kind fx_shake_section = {
    .name = "shake",
    .help = "A jolt to the scene's camera. A slow one that never ends looks hand-held.",
    .groups = {&shake_group},
    .build = build_shake,
};
