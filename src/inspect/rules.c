/* The rules of mt_check's callers: one for each warning code. */
#include "base/codes.h"

#include <meshtool/inspect.h>

const mt_rule *mt_rule_at(size_t index) {
#define AS_RULE(identifier, name, level, description) {name, MT_RULE_##level, description},
    static const mt_rule rules[] = {MT_WARNING_CODES(AS_RULE)};
    return index < MT_WARNING_CODE_COUNT ? &rules[index] : NULL;
}
