//! The usual test harness has no `main` of ours, so the loader makes the call that a judge needs first.

#[cfg(unix)]
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn call() {
        cf_judge::run_keeper_if_asked();
    }
    call
};
