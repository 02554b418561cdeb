/* Writing clips. A channel's sources stay where they are, since any animation can refer to them. */
#include "formats/assimp/collada/animations.h"

#include "base/names.h"
#include "base/text/text.h"

#include <math.h>

typedef struct clip_writer {
    collada_document *document;
    mt_names targets; /* of the last clip */
    bool *played;     /* per element: whether a clip has it */
    size_t channel_count, unbound_count;
    mt_word first_unbound;
    bool has_curves;
} clip_writer;

static const char marker_source[] =
    "<animation><source id='$zero'><float_array id='$zeros' count='1'>0</float_array>"
    "<technique_common><accessor source='#$zeros' count='1'><param name='X' type='float'/>"
    "</accessor></technique_common></source></animation>";

static const char marker_channel[] = "<sampler id='$s'><input semantic='INPUT' source='#$zero'/>"
                                     "<input semantic='OUTPUT' source='#$zero'/></sampler>"
                                     "<channel source='#$s' target='" COLLADA_MARKER "/t.X'/>";

static mt_status begin_clip(clip_writer *self, collada_clip clip) {
    collada_document *document = self->document;
    mt_names_free(&self->targets);

    MT_TRY(mt_collada_print(document, "%s%s<animation>%s",
                            document->clips ? "</animation>" : "<library_animations>",
                            document->clips ? "" : marker_source, marker_channel));
    return mt_push(document->clips, clip);
}

/* A weight is addressed as "source(2)", or by the source's array. */
static uint32_t morph_of(const collada_document *document, mt_word target) {
    const char *bracket = memchr(target.text, '(', target.length);
    const mt_word id = {target.text, bracket ? (size_t)(bracket - target.text) : target.length};
    const xml_element *source = mt_collada_find(document, &document->ids, id);
    if (source && mt_word_is(source->tag, "float_array")) {
        source = &document->elements[source->parent];
    }
    if (!source || !document->morphs) {
        return MT_NONE;
    }
    const uint64_t morph = (uint64_t)document->first_morphs[mt_collada_index(document, source)] +
                           (uint32_t)(bracket ? strtoul(bracket + 1, NULL, 10) : 0);
    return morph < mt_count(document->morphs) && document->morphs[morph].weights == source
               ? (uint32_t)morph
               : MT_NONE;
}

static bool is_curved(const collada_document *document, const xml_element *sampler) {
    bool curved = false;
    XML_FOR_CHILDREN(input, sampler, "input") {
        if (mt_word_is(mt_xml_attribute(input, "semantic"), "INTERPOLATION")) {
            const xml_element *source = mt_collada_follow(document, input, "source");
            mt_words words = mt_xml_words(mt_xml_child(source, "Name_array"));
            curved |= mt_words_seek(&words) && !mt_word_is(mt_words_next(&words), "LINEAR");
        }
    }
    return curved;
}

static mt_status write_channel(clip_writer *self, const xml_element *channel) {
    collada_document *document = self->document;
    const mt_word target = mt_xml_attribute(channel, "target");
    MT_TRY(mt_names_intern(&self->targets, target.text, target.length, &(uint32_t){0}));
    const char *slash = memchr(target.text, '/', target.length);
    const mt_word id = {target.text, slash ? (size_t)(slash - target.text) : 0};
    const xml_element *node = mt_collada_find(document, &document->node_ids, id);
    const uint32_t morph = node ? MT_NONE : morph_of(document, target);
    /* Some exporters use the same ids in every animation. */
    const mt_word source = mt_xml_attribute(channel, "source");
    const size_t mark = source.text[0] == '#';
    const xml_element *sampler =
        mt_xml_find(&document->ids, (mt_word){source.text + mark, source.length - mark},
                    &document->elements[channel->parent]);
    sampler = sampler ? sampler : mt_collada_follow(document, channel, "source");
    if (!sampler || (!node && morph == MT_NONE)) {
        self->first_unbound = self->unbound_count++ ? self->first_unbound : target;
        return MT_OK;
    }
    self->has_curves |= is_curved(document, sampler);
    const size_t number = self->channel_count++;
    MT_TRY(mt_collada_print(document, "<sampler id='$s%zu'>", number));
    MT_TRY(mt_collada_copy(document, sampler->content, sampler->content_end));
    MT_TRY(mt_collada_print(document, "</sampler><channel source='#$s%zu' ", number));
    const char quote = target.text[-1];
    return node ? mt_collada_print(document, "target=%c$%zu%.*s%c/>", quote,
                                   mt_collada_index(document, node),
                                   (int)(target.length - id.length), slash, quote)
                : mt_collada_print(document, "target='$m%u/t.X'/>", morph);
}

static mt_status write_channels(clip_writer *self, const xml_element *animation) {
    for (size_t i = 1; animation && i < animation->extent; i++) {
        MT_TRY(mt_collada_spend(self->document, 1));
        self->played[mt_collada_index(self->document, &animation[i])] = true;
        MT_TRY(mt_word_is(animation[i].tag, "channel") ? write_channel(self, &animation[i])
                                                       : MT_OK);
    }
    return MT_OK;
}

static double seconds_in(const xml_element *clip, const char *attribute) {
    const mt_word word = mt_xml_attribute(clip, attribute);
    mt_words words = mt_words_of(word.text, word.length);
    double seconds = 0;
    return mt_words_number(&words, &seconds) && fabs(seconds) < 1e9 ? seconds : 0;
}

static mt_status write_stated_clip(clip_writer *self, const xml_element *clip) {
    const double start = seconds_in(clip, "start"), end = seconds_in(clip, "end");
    MT_TRY(begin_clip(self,
                      (collada_clip){mt_collada_name(clip), start, end > start ? end : INFINITY}));
    XML_FOR_CHILDREN(instance, clip, "instance_animation") {
        MT_TRY(write_channels(self, mt_collada_follow(self->document, instance, "url")));
    }
    return MT_OK;
}

/* Without clips, all animations play together. But one that drives what an earlier one does must be
 * another take. */
static mt_status write_loose_animation(clip_writer *self, const xml_element *animation) {
    bool has_channels = false, is_new_take = !self->document->clips;
    for (size_t i = 1; i < animation->extent; i++) {
        if (mt_word_is(animation[i].tag, "channel")) {
            const mt_word target = mt_xml_attribute(&animation[i], "target");
            is_new_take |= mt_names_find(&self->targets, target.text, target.length) != MT_NONE;
            has_channels = true;
        }
    }
    if (has_channels && is_new_take) {
        MT_TRY(begin_clip(self, (collada_clip){mt_collada_name(animation), 0, INFINITY}));
    } else if (has_channels) {
        mt_last(self->document->clips).name = (mt_word){"animation", strlen("animation")};
    }
    return write_channels(self, animation);
}

static void warn_of_unplayed_channels(const clip_writer *self) {
    const collada_document *document = self->document;
    size_t count = 0;
    for (size_t i = 0; i < mt_count(document->elements); i++) {
        count += !self->played[i] && mt_word_is(document->elements[i].tag, "channel");
    }
    if (count > 0) {
        mt_warn_times(document->context, MT_W_IGNORED_DATA, mt_in_file(document->file), count,
                      "a channel is in none of the file's clips, and is skipped");
    }
}

static mt_status write_clips(clip_writer *self) {
    const xml_element *root = self->document->elements;
    MT_TRY(mt_resize_zeroed(self->played, mt_count(root)));
    XML_FOR_CHILDREN(library, root, "library_animation_clips") {
        XML_FOR_CHILDREN(clip, library, "animation_clip") {
            MT_TRY(mt_xml_child(clip, "instance_animation") ? write_stated_clip(self, clip)
                                                            : MT_OK);
        }
    }
    const bool has_stated_clips = self->document->clips != NULL;
    XML_FOR_CHILDREN(library, has_stated_clips ? NULL : root, "library_animations") {
        XML_FOR_CHILDREN(animation, library, "animation") {
            MT_TRY(write_loose_animation(self, animation));
        }
    }
    warn_of_unplayed_channels(self);
    return self->document->clips
               ? mt_collada_print(self->document, "</animation></library_animations>")
               : MT_OK;
}

mt_status mt_collada_write_clips(collada_document *document) {
    clip_writer self = {.document = document};
    const mt_status status = write_clips(&self);
    mt_names_free(&self.targets);
    mt_release(self.played);
    const mt_place where = mt_in_file(document->file);
    if (self.unbound_count > 0) {
        mt_warn_times(document->context, MT_W_IGNORED_DATA, where, self.unbound_count,
                      "the channel for '%.*s' moves no node or morph, and is skipped",
                      MT_QUOTE(self.first_unbound.text, self.first_unbound.length));
    }
    if (self.has_curves) {
        mt_note(document->context, MT_W_APPROXIMATED, where,
                "curved and stepped keys are joined by straight lines");
    }
    return status;
}
