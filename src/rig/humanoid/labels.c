/* A name is split into words. Its side, its numbers and words that say nothing are set aside, and
 * the words that it then ends in give its meaning. So "thigh_twist" and "footIK" mean nothing. */
#include "rig/humanoid/labels.h"

#include "rig/binder.h"

enum { MAX_NAME = 63 };

/* Likelier words come first. */
static const struct {
    const char *words;
    unsigned meanings;
} vocabulary[] = {
    {" upperarm uparm armupper humerus shldr bicep 腕 ", MT_MEANS_UPPER_ARM},
    {" arm ", MT_MEANS_UPPER_ARM},
    {" forearm lowerarm lowarm loarm armlower radius ひじ 肘 ", MT_MEANS_LOWER_ARM},
    {" elbow ", MT_MEANS_LOWER_ARM},
    {" wrist 手首 ", MT_MEANS_HAND},
    {" hand ", MT_MEANS_HAND},
    {" palm ", MT_MEANS_HAND},
    {" upperleg upleg legupper thigh femur 足 ", MT_MEANS_UPPER_LEG},
    {" lowerleg lowleg loleg leglower calf shin tibia ひざ 膝 ", MT_MEANS_LOWER_LEG},
    {" knee ", MT_MEANS_LOWER_LEG},
    {" leg ", MT_MEANS_UPPER_LEG | MT_MEANS_LOWER_LEG},
    {" ankle 足首 ", MT_MEANS_FOOT},
    {" toebase toes toe ball つま先 ", MT_MEANS_TOES},
    {" foot ", MT_MEANS_FOOT | MT_MEANS_TOES},
    {" clavicle collar 肩 ", MT_MEANS_CLAVICLE},
    {" shoulder ", MT_MEANS_CLAVICLE | MT_MEANS_UPPER_ARM},
    {" hips pelvis ", MT_MEANS_HIPS},
    {" hip ", MT_MEANS_HIPS | MT_MEANS_UPPER_LEG},
    {" neck 首 ", MT_MEANS_NECK},
    {" head 頭 ", MT_MEANS_HEAD},
};

static const struct {
    const char *text;
    int finger;
} finger_texts[] = {
    {"thumb", MT_THUMB}, {"index", MT_INDEX},  {"middle", MT_MIDDLE}, {"mid", MT_MIDDLE},
    {"ring", MT_RING},   {"pinky", MT_LITTLE}, {"little", MT_LITTLE}, {"親指", MT_THUMB},
    {"人指", MT_INDEX},  {"人差", MT_INDEX},   {"中指", MT_MIDDLE},   {"薬指", MT_RING},
    {"小指", MT_LITTLE},
};

static const char filler_words[] = " bend bind bn bone c def j jnt joint jt m skin stretch x ";
static const char control_words[] = " control ctl ctrl fk ik mch pole target tweak vis ";
static const char tip_words[] = " end leaf nub tip ";

typedef struct phrase {
    char text[MAX_NAME + 1]; /* the words that count, in lower case, with nothing between them */
    size_t length;
    uint64_t word_starts; /* a bit for each byte of `text` */
    const char *number;   /* the last run of digits in the name, or "" */
    bool deforms, controls;
    mt_label label;
} phrase;

static bool is_listed(const char *list, const char *word, size_t length) {
    for (const char *at = list; at[1]; at = strchr(at + 1, ' ')) {
        if (strncmp(at + 1, word, length) == 0 && at[1 + length] == ' ') {
            return true;
        }
    }
    return false;
}

static void add_word(phrase *self, const char *word, size_t length) {
    static const struct {
        const char *text;
        int side;
    } sides[] = {{"left", MT_LEFT}, {"right", MT_RIGHT}, {"左", MT_LEFT}, {"右", MT_RIGHT}};
    for (size_t i = 0; i < MT_LENGTH(sides); i++) {
        const size_t size = strlen(sides[i].text);
        if (length >= size && memcmp(word, sides[i].text, size) == 0) {
            self->label.side = sides[i].side;
            word += size;
            length -= size;
        }
    }
    self->deforms |= is_listed(" def ", word, length);
    self->controls |= is_listed(control_words, word, length);
    self->label.is_tip |= is_listed(tip_words, word, length);
    if (is_listed(" l r ", word, length)) {
        self->label.side = word[0] == 'l' ? MT_LEFT : MT_RIGHT;
    } else if (length > 0 && !is_listed(filler_words, word, length)) {
        self->word_starts |= (uint64_t)1 << self->length;
        memcpy(self->text + self->length, word, length);
        self->length += length;
    }
}

typedef enum letter_kind { SEPARATOR, DIGIT, SMALL, CAPITAL, FOREIGN } letter_kind;

static letter_kind kind_of(char letter) {
    return (uint8_t)letter >= 0x80          ? FOREIGN
           : letter >= 'a' && letter <= 'z' ? SMALL
           : letter >= 'A' && letter <= 'Z' ? CAPITAL
           : letter >= '0' && letter <= '9' ? DIGIT
                                            : SEPARATOR;
}

/* "LHipJoint" is L, Hip and Joint. */
static size_t word_length(const char *word) {
    letter_kind kind = kind_of(word[0]);
    if (kind == CAPITAL && kind_of(word[1]) == SMALL) {
        kind = SMALL;
    }
    size_t length = 1;
    while (word[length] && kind_of(word[length]) == kind &&
           !(kind == CAPITAL && kind_of(word[length + 1]) == SMALL)) {
        length++;
    }
    return length;
}

static void split(const char *name, phrase *self) {
    for (size_t length = 0; *name; name += length) {
        length = word_length(name);
        if (kind_of(*name) == DIGIT) {
            self->number = name;
        } else if (kind_of(*name) != SEPARATOR) {
            char word[MAX_NAME + 1] = "";
            for (size_t i = 0; i < length; i++) {
                word[i] = (char)(name[i] + (kind_of(name[i]) == CAPITAL ? 'a' - 'A' : 0));
            }
            add_word(self, word, length);
        }
    }
}

static bool look_up(phrase *self, size_t start) {
    for (unsigned i = 0; i < MT_LENGTH(vocabulary); i++) {
        if (is_listed(vocabulary[i].words, self->text + start, self->length - start)) {
            self->label.meanings = vocabulary[i].meanings;
            self->label.doubt = i;
            return true;
        }
    }
    return false;
}

static void find_meaning(phrase *self) {
    for (size_t start = 0; start < self->length; start++) {
        if (self->word_starts >> start & 1 && look_up(self, start)) {
            return;
        }
    }
    /* CMU's "lfemur", and Rigify's name for the head. */
    if ((self->text[0] == 'l' || self->text[0] == 'r') && look_up(self, 1)) {
        self->label.side = self->text[0] == 'l' ? MT_LEFT : MT_RIGHT;
    } else if (strcmp(self->text, "spine") == 0 && strcmp(self->number, "006") == 0) {
        self->label.meanings = MT_MEANS_HEAD;
        self->label.doubt = MT_LENGTH(vocabulary);
    }
}

static int find_finger(const phrase *self) {
    int finger = MT_FINGERS;
    for (size_t i = MT_LENGTH(finger_texts); i-- > 0;) {
        finger = strstr(self->text, finger_texts[i].text) ? finger_texts[i].finger : finger;
    }
    /* A Biped numbers its fingers from the thumb. */
    if (finger == MT_FINGERS && strstr(self->text, "bipfinger") && *self->number >= '0') {
        finger = MT_MIN(*self->number - '0', MT_FINGERS);
    }
    const bool in_palm = strstr(self->text, "carpal") || strstr(self->text, "inhand");
    return in_palm && finger != MT_THUMB ? MT_FINGERS : finger;
}

mt_label mt_label_of(const char *name) {
    phrase self = {.number = "", .label = {.side = MT_SIDES, .finger = MT_FINGERS}};
    name = mt_bare_name(name);
    /* MakeHuman names the link to a bone "__Bone". */
    if (strlen(name) > MAX_NAME || strncmp(name, "__", 2) == 0) {
        return self.label;
    }
    split(name, &self);
    if (!self.controls) {
        find_meaning(&self);
        self.label.finger = self.label.is_tip ? MT_FINGERS : find_finger(&self);
        self.label.is_twist =
            strstr(self.text, "twist") || strstr(self.text, "roll") || strstr(self.text, "捩");
    }
    /* Rigify's DEF- bones come first, and of equal words the name with the least added. */
    const unsigned rank =
        self.label.doubt + (self.deforms ? 0 : (unsigned)MT_LENGTH(vocabulary) + 1);
    self.label.doubt = rank * (MAX_NAME + 1) + (unsigned)strlen(name);
    return self.label;
}
