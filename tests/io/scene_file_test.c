/* Scene files, from their text to the snapshot that is drawn. */
#include "tests/support/check.h"

#include "api/scene.h"
#include "scene/surface.h"
#include "tests/support/memory_files.h"

#include <stdio.h>
#include <string.h>

/* A triangle called Hand. Over 2 seconds "slide" takes it to x = 2, and "lift" to y = 4. */
#define PUPPET(first_clip, extras)                                                                 \
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],"                                         \
    "'nodes':[{'name':'Body','translation':[0,0,1],'children':[1]},"                               \
    "{'name':'Hand','mesh':0,'extras':{" extras "}}],"                                             \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':3},'material':0}]}],"                      \
    "'materials':[{'name':'Skin','pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1]}}],"        \
    "'animations':[{'name':'" first_clip "','samplers':[{'input':0,'output':1}],'channels':"       \
    "[{'sampler':0,'target':{'node':1,'path':'translation'}}]},"                                   \
    "{'name':'lift','samplers':[{'input':0,'output':2}],'channels':"                               \
    "[{'sampler':0,'target':{'node':1,'path':'translation'}}]}],"                                  \
    "'buffers':[{'uri':'puppet.bin','byteLength':56}],"                                            \
    "'bufferViews':[{'buffer':0,'byteLength':56}],'accessors':["                                   \
    "{'bufferView':0,'componentType':5126,'count':2,'type':'SCALAR'},"                             \
    "{'bufferView':0,'byteOffset':8,'componentType':5126,'count':2,'type':'VEC3'},"                \
    "{'bufferView':0,'byteOffset':32,'componentType':5126,'count':2,'type':'VEC3'},"               \
    "{'bufferView':0,'byteOffset':20,'componentType':5126,'count':3,'type':'VEC3'}]}"

static const float puppet_numbers[14] = {0, 2, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 4, 0};

typedef struct bench {
    memory_disk disk;
    byte_buffer buffers[3];
    fx_scene *scene;
    fx_error err;
    fx_arena arena;
    fx_moment moment;
} bench;

static fx_bytes json(byte_buffer *buffer, const char *text)
{
    for (; *text; text++)
        buffer_add(buffer, *text == '\'' ? "\"" : text, 1);
    return buffer_bytes(buffer);
}

static int set_up(void **state)
{
    bench *b = *state = calloc(1, sizeof *b);
    if (!b)
        return 1;
    for (int i = 0; i < 14; i++) {
        uint32_t bits;
        memcpy(&bits, &puppet_numbers[i], sizeof bits);
        buffer_add_little(&b->buffers[0], bits, 4);
    }
    b->disk = (memory_disk){
        .files = {
            {"s/a.ini", text_bytes("")},
            {"s/lib/b.ini", text_bytes("")},
            {"s/lib/puppet.bin", buffer_bytes(&b->buffers[0])},
            {"s/lib/puppet.gltf", json(&b->buffers[1], PUPPET("slide", ""))},
            {"s/lib/tagged.gltf",
             json(&b->buffers[2], PUPPET("glide", "'shadow':false,'node.position':'spin 0 0 3',"
                                                  "'node.scail':2,'author':'me'"))},
        }};
    return 0;
}

static int tear_down(void **state)
{
    bench *b = *state;
    fx_scene_destroy(b->scene);
    fx_arena_free(&b->arena);
    for (int i = 0; i < 3; i++)
        free(b->buffers[i].data);
    int unreleased = b->disk.unreleased;
    free(b);
    return unreleased;
}

static bool try_path(bench *b, const char *path)
{
    fx_scene_destroy(b->scene);
    b->disk.reads = 0;
    b->scene =
        fx_scene_load(&(fx_scene_desc){.path = path, .files = memory_files(&b->disk)}, &b->err);
    return b->scene != NULL;
}

static bool try_text(bench *b, const char *text)
{
    b->disk.files[0].bytes = text_bytes(text);
    return try_path(b, "s/a.ini");
}

static void load(bench *b, const char *text)
{
    if (!try_text(b, text))
        fail_msg("%s", b->err.message);
}

static const fx_snapshot *go_to(bench *b, double time)
{
    fx_shot shot = fx_scene_default_shot(b->scene);
    shot.time = time;
    assert_true(fx_scene_moment(b->scene, &shot, 1, &b->arena, &b->moment, &b->err));
    return &b->moment.snapshot;
}

#define assert_point(got, x, y, z)                                                                 \
    do {                                                                                           \
        assert_close((got)[0], x, 1e-5);                                                           \
        assert_close((got)[1], y, 1e-5);                                                           \
        assert_close((got)[2], z, 1e-5);                                                           \
    } while (0)

typedef struct point {
    double at[3];
} point;

static point place_of(const bench *b, int instance, double x, double y, double z)
{
    point p = {{x, y, z}};
    assert_in_range(instance, 0, b->moment.snapshot.instance_count - 1);
    fx_affine_point(&b->moment.snapshot.instances[instance].world, p.at, p.at);
    return p;
}

#define assert_placed(b, instance, x, y, z) assert_point(place_of(b, instance, 0, 0, 0).at, x, y, z)

static const fx_material *material_of(const bench *b, int instance)
{
    const fx_model *model = &b->scene->model;
    return &model->materials[model->primitives[b->scene->cast.primitives[instance]].material];
}

static void a_file_reads_the_same_however_it_is_saved(void **state)
{
    static const char *const texts[] = {
        "[model a]\nfile = lib/puppet.gltf\nposition = 1 2 3 at 0, 5 2 3 at 4\nclip = none\n",
        ("\xef\xbb\xbf[model a]\r\nfile = lib\\puppet.gltf\r\n"
         "position = 1 2 3 at 0,\r\n 5 2 3 at 4\r\nclip = none"),
        "[model\302\240a]\nfile =\302\240lib/puppet.gltf\nposition = 2\302\2402 3\nclip = none",
        "[model a]\rfile = lib/puppet.gltf\rposition = 1 2 3 at 0, 5 2 3 at 4\rclip = none\r",
        ("\n  [ MODEL\tA ]  ; x\n\tFile\t=\t\"./lib/puppet.gltf\" \n\n  # y = 1\n"
         "    POSITION: 1, 2, 3 AT 0, ; z\n  ; w\n5.0 2 3 at 4 # v\n Clip=NONE;u\n"),
    };
    bench *b = *state;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        load(b, texts[i]);
        go_to(b, 1);
        assert_placed(b, 0, 2, 2, 4);
    }
}

static void lines_and_names_may_be_of_any_length(void **state)
{
    bench *b = *state;
    for (int length = 1; length < 30000; length += length < 220 ? 1 : length) {
        static char text[200000], name[30000];
        memset(name, 'n', sizeof name);
        name[length] = '\0';
        snprintf(text, sizeof text,
                 ";%s\n[group %s1]\n[group %s2]\nposition = 1%*s2 3\n[box]\nparent%*s= %s2", name,
                 name, name, length, "", length, "", name);
        load(b, text);
        go_to(b, 0);
        assert_placed(b, 0, 1, 2, 3);
    }
}

static void mistakes_name_the_file_the_line_and_the_key(void **state)
{
#define MODEL "[model m]\nfile = lib/puppet.gltf\n"
    static const char *const cases[][2] = {
        {"[box]\n\nsise = 1", "s/a.ini:3: sise: [box] has no such key; did you mean 'size'?"},
        {"[box]\r\npos = 1", "s/a.ini:2: pos: [box] has no such key; did you mean 'position'?"},
        {"[ligth]", "s/a.ini:1: [ligth]: no such kind of section; did you mean 'light'?"},
        {"[light]\ntype = spto", "s/a.ini:2: type: 'spto' is not one of: sun point spot; did you"},
        {"[sphere]\nradius = 0,5", "s/a.ini:2: radius: '0,5' looks like a decimal comma"},
        {"[sphere]\nradius = -1", "s/a.ini:2: radius: -1 is too small"},
        {"[box]\nsize = 1\nsize = 2", "s/a.ini:3: size: it is already set, in line 2"},
        {"[box a]\n[box A]", "s/a.ini:2: [box A]: there is already one, in line 1"},
        {"size = 1", "s/a.ini:1: 'size = 1': a heading"},
        {"[box]\nsize 1\nbevel = 0", "s/a.ini:2: 'size 1': expected 'key = value'"},
        {"[box]\nsize 1", "s/a.ini:2: 'size 1': expected 'key = value'"},
        {"[box", "s/a.ini:1: '[box': no closing ]"},
        {"; nothing\n", "s/a.ini: there is no section"},
        {"[hologram]\n[scene]\nversion = 2", "s/a.ini:3: version: version 2 needs a newer Fixel"},
        {"[box]\nmaterial = ston\n[material stone]", "2: material: there is no [material ston]; d"},
        {"[box]\nmaterial = a\n[material a]\ncolor_map = x.png", "s/a.ini:4: color_map: s/x.png"},
        {"[box a]\nparent = b\n[box b]\nparent = a",
         "s/a.ini:2: parent: the parents go in a circle"},
        {"[box a]\nlike = b\n[box b]\nlike = a", "s/a.ini:2: like: the likes go in a circle"},
        {"[box a]\n[light a]\n[box]\nparent = a", "4: parent: say which: 'light a' or 'box a'"},
        {"[box]\nrow = 2\nring = 2", "s/a.ini:3: ring: there is already a 'row'"},
        {"[box]\ngrid = 1000 1000 1000", "s/a.ini:2: grid: this makes more than 100000 copies"},
        {"[group g]\nrow = 400\n[box]\nparent = g\nrow = 400", "4: parent: this makes more than"},
        {"[wall]\nopening = 5 1", "s/a.ini:2: opening: it must leave some wall"},
        {"[tube]", "s/a.ini:1: [tube]: it needs the key 'points'"},
        {"[scene]\ninclude = ./a.ini", "s/a.ini:2: include: s/a.ini would include itself"},
        {"[scene]\ninclude = none.ini", "s/a.ini:2: include: s/none.ini"},
        {"[scene]\ninclude = lib/b.ini", "s/lib/b.ini:2: dencity: [fog] has no such key"},
        {"[model]\nfile = /lib/puppet.gltf", "s/a.ini:2: file: /lib/puppet.gltf: a URL or"},
        {MODEL "clip = lfit",
         "3: clip: 'lfit' is not among the model's 2 clips; did you mean 'lift"},
        {MODEL "fade = 1", "s/a.ini:3: fade: there is no 'next_clip'"},
        {MODEL "replace = Skn with x\n[material x]", "3: replace: the model has no material 'Skn'"},
        {MODEL "[material m/Skn]", "3: [material m/Skn]: the model has no material 'Skn'; did you"},
        {MODEL "[box]\nparent = m/Hnd", "4: parent: the model has no node 'Hnd'; did you mean 'Ha"},
        {MODEL "clip = none\ntechnique = rigid", "s/a.ini:4: technique: the model plays no clip"},
    };
    bench *b = *state;
    b->disk.files[1].bytes = text_bytes("[fog]\ndencity = 1");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (try_text(b, cases[i][0]) || !strstr(b->err.message, cases[i][1]))
            fail_msg("wanted \"%s\", got \"%s\"", cases[i][1], b->err.message);
    b->disk.files[0].bytes = (fx_bytes){(const uint8_t *)"\xff\xfe[\0b\0o\0x\0]\0", 12};
    assert_false(try_path(b, "s/a.ini"));
    assert_non_null(strstr(b->err.message, "UTF-16"));
}

static void rotations_go_about_z_then_x_then_y(void **state)
{
    bench *b = *state;
    load(b, "[box]\nparent = arm\nposition = 1 0 0\nrotation = 90 90 90\nscale = 1 2 3\n"
            "[group arm]\nposition = 0 5 0\nrotation = spin 0 90 0");
    go_to(b, 0);
    assert_point(place_of(b, 0, 1, 1, 1).at, 2, 2, 2); /* 1 2 3, -2 1 3, -2 -3 1, 1 -3 2 */
    go_to(b, 1);
    assert_placed(b, 0, 0, 5, -1);
}

static void copies_are_laid_out_and_share_one_shape(void **state)
{
    bench *b = *state;
    load(b, "[box]\nrow = 3\nposition = 0 1 0\n[box]\ngrid = 3 2 2\nspacing = 1 2 4\n"
            "[box r]\nring = 4\nring_radius = 2\n[light]\nparent = r\nposition = 0 0 0.5");
    const fx_snapshot *snapshot = go_to(b, 0);
    assert_int_equal(snapshot->instance_count, 3 + 12 + 4);
    assert_int_equal(b->scene->model.primitive_count, 3);
    assert_placed(b, 2, 2, 1, 0);
    assert_placed(b, 3, -1, 0, -2);
    assert_placed(b, 14, 1, 2, 2);
    assert_placed(b, 15, 0, 0, -2);
    assert_int_equal(snapshot->light_count, 4);
    assert_point(snapshot->lights[1].position, -1.5, 0, 0); /* its parent faces the middle */
}

static void a_scatter_fills_its_area_and_keeps_its_places(void **state)
{
    bench *b = *state;
    load(b, "[box]\nscatter = 2000\nscatter_area = 20 0 10\nclearing = 2\nseed = 7");
    int quadrants[4] = {0};
    go_to(b, 0);
    for (int i = 0; i < 2000; i++) {
        point p = place_of(b, i, 0, 0, 0);
        assert_true(fabs(p.at[0]) <= 10 && fabs(p.at[2]) <= 5 && hypot(p.at[0], p.at[2]) >= 2);
        quadrants[(p.at[0] > 0) + 2 * (p.at[2] > 0)]++;
    }
    for (int i = 0; i < 4; i++)
        assert_in_range(quadrants[i], 430, 570);
    point kept = place_of(b, 5, 0, 0, 0);
    load(b, "[box]\n[box]\nscatter = 9\nscatter_area = 20 0 10\nclearing = 2\nseed = "
            "7\njitter_scale = 0.5");
    go_to(b, 0);
    assert_placed(b, 6, kept.at[0], 0, kept.at[2]);
}

static void each_placed_model_plays_its_own_clip(void **state)
{
    bench *b = *state;
    load(b, MODEL "[model]\nlike = m\nclip = lift\nspeed = 0.5\noffset = 1\n"
                  "[model]\nlike = m\nloop = off\nspeed = 5\n"
                  "[model]\nlike = m\nnode = Hand\n"
                  "[model]\nlike = m\nnext_clip = 1\nfade = 0 at 0.5, 1 at 2.5\n"
                  "[model]\nlike = m\nrow = 3\nspacing = 0 0 2\nwave = 8\n"
                  "[box]\nparent = m/hand\nposition = 0 7 0");
    assert_int_equal(b->disk.reads, 3);
    assert_int_equal(b->scene->model.primitive_count, 2);
    go_to(b, 1);
    assert_placed(b, 0, 1, 0, 1);
    assert_placed(b, 1, 0, 3, 1);
    assert_placed(b, 2, 2, 0, 1);
    assert_placed(b, 3, 1, 0, 0);
    assert_placed(b, 4, 0.75 * 1, 0.25 * 1, 1);
    assert_placed(b, 7, 0.5, 0, 5);
    assert_placed(b, 8, 1, 7, 1);
    assert_true(fx_scene_get_info(b->scene)->moves);
}

static void clips_come_from_a_second_file(void **state)
{
    bench *b = *state;
    load(b, "[box]\n" MODEL "clip = none\n[model]\nfile = lib/puppet.gltf\nrow = 2\n"
            "clips_from = lib/tagged.gltf\nclip = glide");
    go_to(b, 0.5);
    assert_placed(b, 1, 0, 0, 1);
    assert_placed(b, 3, 1.5, 0, 1);
}

static void a_technique_stands_in_for_each_copy(void **state)
{
    bench *b = *state;
    load(b,
         "[box]\nvisible = off\n" MODEL "technique = rigid\nrow = 2\nspacing = 0 9 0\ndelay = 1");
    const fx_snapshot *snapshot = go_to(b, 1.5);
    assert_int_equal(snapshot->instance_count, 2);
    for (int i = 0; i < 2; i++) {
        fx_box box = fx_instance_bounds(&snapshot->instances[i]);
        assert_ptr_not_equal(snapshot->instances[i].shape, b->scene->cast.instances[i].shape);
        assert_close(box.min[0], 1.5 - i, 0.01);
        assert_close(box.max[1], 4 + 9 * i, 0.01);
    }
}

static void materials_are_replaced_or_changed_for_one_placement(void **state)
{
    bench *b = *state;
    load(b, MODEL "[model]\nlike = m\nreplace = skin with ice\n[model]\nlike = m\nmaterial = ice\n"
                  "[model]\nlike = m\nmatch_materials = on\n[model e]\nlike = m\n"
                  "[material e/Skin]\nemission = 2\n[material skin]\ncolor = 0.25\n"
                  "[material ice]\nalpha = 0.5\ntile = 2 4\n[material unused]\ncolor_map = no.png");
    assert_point(material_of(b, 0)->color, 1, 0.5, 0);
    assert_point(material_of(b, 0)->emission, 0, 0, 0);
    assert_int_equal(material_of(b, 1)->alpha_mode, FX_ALPHA_BLEND);
    assert_point(material_of(b, 1)->maps[FX_MAP_NORMAL].transform[1], 0, 0.25, 0);
    assert_int_equal(b->scene->cast.primitives[1], b->scene->cast.primitives[2]);
    assert_point(material_of(b, 3)->color, 0.25, 0.25, 0.25);
    assert_point(material_of(b, 4)->color, 1, 0.5, 0);
    assert_point(material_of(b, 4)->emission, 2, 2, 2);
}

static void each_copy_has_its_material_at_its_own_time(void **state)
{
    bench *b = *state;
    load(b, "[material m]\nemission = 1 0 2\nglow = 0 at 0, 8 at 4\nalpha = 1 at 0, 0 at 3\n"
            "[box]\nmaterial = m\nrow = 3\ndelay = 1");
    const fx_snapshot *snapshot = go_to(b, 3);
    assert_int_equal(snapshot->instance_count, 2); /* the first has faded away */
    assert_point(snapshot->instances[0].surface->emission, 4, 0, 8);
    assert_point(snapshot->instances[1].surface->emission, 2, 0, 4);
}

static void an_including_file_adds_to_sections(void **state)
{
    bench *b = *state;
    b->disk.files[1].bytes = text_bytes("[scene]\nlength = 4\nexposure = 3\n"
                                        "[model m]\nfile = puppet.gltf\nposition = 9\nspeed = 0");
    load(b, "[model m]\nposition = 0 2 0\n[scene]\ninclude = lib/b.ini, lib\\b.ini\nexposure = 2");
    go_to(b, 0);
    assert_placed(b, 0, 0, 2, 1);
    assert_close(fx_scene_get_info(b->scene)->seconds, 4, 0);
    assert_close(b->moment.look.exposure, 2, 0);
}

static void lights_and_switches_follow_their_keys(void **state)
{
    bench *b = *state;
    load(b, "[scene]\nlength = 10\n[group g]\nvisible = on at 0, off at 5\nshadow = off\n"
            "rotation = 0 90 0\n[box]\nparent = g\n[light]\nparent = g\ntype = spot\n"
            "direction = 2 0 0\nintensity = 10 at 0, 50 at 4\nangle = 60\nsoftness = 0.5");
    const fx_snapshot *snapshot = go_to(b, 11);
    assert_true(snapshot->instances[0].casts_no_shadow);
    assert_false(snapshot->lights[0].light.casts_no_shadow);
    assert_close(snapshot->lights[0].light.intensity, 20, 1e-6);
    assert_close(snapshot->lights[0].light.inner_angle, FX_PI / 6, 1e-6);
    assert_point(snapshot->lights[0].direction, 0, 0, -1);
    snapshot = go_to(b, 6);
    assert_int_equal(snapshot->instance_count, 0);
    assert_int_equal(snapshot->light_count, 0); /* and no stand-ins */
}

static void tags_set_the_same_keys(void **state)
{
    bench *b = *state;
    assert_true(try_path(b, "s/lib/tagged.gltf"));
    assert_true(go_to(b, 1)->instances[0].casts_no_shadow);
    assert_placed(b, 0, 1, 0, 4);
    const fx_scene_info *info = fx_scene_get_info(b->scene);
    assert_int_equal(info->warning_count, 1);
    assert_non_null(strstr(info->warnings[0], "node.scail: [node] has no such key; did you mean"));
    load(b, "[node m/Hand]\nshadow = on\n[model m]\nfile = lib/tagged.gltf\nrow = 2");
    assert_false(go_to(b, 1)->instances[1].casts_no_shadow);
    assert_placed(b, 1, 2, 0, 4);
}

static void the_look_moves_unless_the_caller_has_set_it(void **state)
{
    bench *b = *state;
    load(b, "[scene]\nexposure = 1 at 0, 3 at 2\nambient = 0 at 0, 1 at 2\nbackground = #0180fe\n"
            "[fog]\ndensity = 0 at 0, 0.5 at 2\n"
            "[caption]\ntext = \"One; two\"\nstart = 1\n[caption]\ntext = 3,\nstart = 2\nend = 3");
    fx_shot shot = fx_scene_default_shot(b->scene);
    shot.time = 1;
    shot.look.exposure = 9;
    assert_true(fx_scene_moment(b->scene, &shot, 1, &b->arena, &b->moment, &b->err));
    assert_close(b->moment.look.exposure, 9, 0);
    assert_close(b->moment.look.ambient[1], 0.5, 0);
    assert_close(b->moment.look.fog.density, 0.25, 0);
    assert_int_equal(b->moment.look.background, 0x0180fe);
    assert_string_equal(fx_scene_caption(b->scene, 0.9).text, "");
    assert_string_equal(fx_scene_caption(b->scene, 1.2).text, "One; two");
    assert_close(fx_scene_caption(b->scene, 1.2).opacity, 0.5, 1e-9);
    assert_string_equal(fx_scene_caption(b->scene, 2.5).text, "3,");
}

static void cameras_cut_follow_and_lean(void **state)
{
    bench *b = *state;
    load(b, MODEL "[camera]\nstart = 1\nposition = 0 9 0\nfollow = m/Hand\nfov = 30\n"
                  "[camera]\nposition = 0 0 5 at 0, 0 0 9 at 1\nroll = 90\n[sky]");
    go_to(b, 0.5);
    assert_point(b->moment.camera.eye, 0, 0, 7);
    assert_point(b->moment.camera.up, 1, 0, 0);
    go_to(b, 1.5);
    assert_point(b->moment.camera.target, 1.5, 0, 1);
    assert_close(b->moment.camera.fov_degrees, 30, 0);
}

static void a_shake_dies_away_as_the_square_of_its_trauma(void **state)
{
    bench *b = *state;
    load(b, "[camera]\nposition = 0 0 1\n[shake]\nstart = 1\nseconds = 2\ntrauma = 0.8\nangle = 5");
    double most = 0;
    for (int i = 0; i < 400; i++) {
        double time = i * 0.01, trauma = time < 1 || time > 3 ? 0 : 0.8 * (3 - time) / 2;
        go_to(b, time);
        double degrees = fabs(atan(b->moment.camera.target[0])) * 180 / FX_PI;
        assert_true(degrees <= 5 * trauma * trauma + 1e-9);
        most = trauma > 0 && trauma < 0.4 ? fmax(most, degrees / (5 * trauma * trauma)) : most;
    }
    assert_true(most > 0.7);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_file_reads_the_same_however_it_is_saved),
        TEST(lines_and_names_may_be_of_any_length),
        TEST(mistakes_name_the_file_the_line_and_the_key),
        TEST(rotations_go_about_z_then_x_then_y),
        TEST(copies_are_laid_out_and_share_one_shape),
        TEST(a_scatter_fills_its_area_and_keeps_its_places),
        TEST(each_placed_model_plays_its_own_clip),
        TEST(clips_come_from_a_second_file),
        TEST(a_technique_stands_in_for_each_copy),
        TEST(materials_are_replaced_or_changed_for_one_placement),
        TEST(each_copy_has_its_material_at_its_own_time),
        TEST(an_including_file_adds_to_sections),
        TEST(lights_and_switches_follow_their_keys),
        TEST(tags_set_the_same_keys),
        TEST(the_look_moves_unless_the_caller_has_set_it),
        TEST(cameras_cut_follow_and_lean),
        TEST(a_shake_dies_away_as_the_square_of_its_trauma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
