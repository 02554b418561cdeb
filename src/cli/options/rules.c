#include "cli/options/rules.h"

static const rule_setting *last_setting(const settings *given, const char *rule) {
    for (size_t i = arrlenu(given->rule_settings); i-- > 0;) {
        if (strcmp(given->rule_settings[i].rule, rule) == 0) {
            return &given->rule_settings[i];
        }
    }
    return NULL;
}

bool is_allowed(const settings *given, const char *rule) {
    const rule_setting *setting = last_setting(given, rule);
    return setting && setting->level == MT_RULE_OFF;
}

mt_rule_level level_of_rule(const settings *given, const char *rule) {
    const rule_setting *setting = last_setting(given, rule);
    if (setting) {
        return setting->level;
    }
    for (size_t i = 0; mt_rule_at(i); i++) {
        if (strcmp(mt_rule_at(i)->name, rule) == 0) {
            return mt_rule_at(i)->level;
        }
    }
    return MT_RULE_WARN;
}
