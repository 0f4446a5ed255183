#include "runtime/platform/threads.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "runtime/platform/thread_locale.h"

uint32_t usable_cores(void) {
#ifdef __linux__
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (uint32_t)cores : 1;
#endif
}

static void *do_work(void *context) {
    const Thread *thread = context;
    ProgramLocale before = locale_enter_c();
    thread->work(thread->argument);
    locale_leave_c(before);
    return NULL;
}

bool thread_start(Thread *thread) {
    // A new thread inherits which signals are blocked.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    bool started = pthread_create(&thread->handle, &attributes, do_work, thread) == 0;
    pthread_attr_destroy(&attributes);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void thread_join(Thread *thread) {
    pthread_join(thread->handle, NULL);
}

void thread_yield(void) {
    sched_yield();
}

void mutex_open(Mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void mutex_close(Mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void mutex_lock(Mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void condition_open(ConditionVariable *condition) {
    pthread_cond_init(condition, NULL);
}

void condition_close(ConditionVariable *condition) {
    pthread_cond_destroy(condition);
}

void condition_wait(ConditionVariable *condition, Mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void condition_wake_all(ConditionVariable *condition) {
    pthread_cond_broadcast(condition);
}
