#include "cli/run/interrupt.h"

#include "cli/system.h"

static mt_lock lock = MT_NEW_LOCK;
static mt_transaction *outputs;

void abandon_outputs(void) {
    mt_os_lock(&lock);
    if (outputs) {
        mt_transaction_cancel(outputs);
    }
}

mt_transaction *begin_outputs(void) {
    if (mt_transaction_begin(NULL, &outputs) != MT_OK) {
        return NULL;
    }
    on_interruption(abandon_outputs);
    return outputs;
}

void end_outputs(void) {
    mt_os_lock(&lock);
    mt_transaction_free(outputs);
    outputs = NULL;
    mt_os_unlock(&lock);
}
