//! What only shows once listings are linked with each other, or as a shared object.

use std::fs;
use std::process::Command;

use phiground_x86::Syntax;

use crate::listing_in;

/// Compiles the modules to `0.s`, `1.s` and so on, writes `main.c`, and runs `cc` with each list of arguments.
/// In both syntaxes, the resulting `a.out` must print `wanted`.
fn assert_prints(modules: &[&str], main: &str, commands: &[&str], wanted: &str) {
    for syntax in [Syntax::Att, Syntax::Intel] {
        let folder = tempfile::tempdir().unwrap();
        for (number, module) in modules.iter().enumerate() {
            fs::write(folder.path().join(format!("{number}.s")), listing_in(module, syntax)).unwrap();
        }
        fs::write(folder.path().join("main.c"), format!("#include <stdio.h>\n{main}")).unwrap();
        for arguments in commands {
            let mut cc = Command::new("cc");
            cc.current_dir(&folder)
                .args(arguments.split(' '))
                .args(["-Wa,--fatal-warnings", "-Wl,--fatal-warnings"]);
            let output = cc.output().unwrap();
            assert!(output.status.success(), "cc {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        }
        let output = Command::new(folder.path().join("a.out")).current_dir(&folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), wanted);
    }
}

#[test]
fn the_executable_replaces_only_what_a_shared_object_lets_it() {
    // Intel syntax reserves the names `si` and `mod`, so the listing reaches these two through aliases.
    let library = "
        @si = global i32 1
        @kept = hidden global i32 1
        define i32 @mod() { ret i32 1 }
        define i32 @open_to_all() { ret i32 1 }
        define protected i32 @bound() { ret i32 1 }
        define void @report(ptr %format) {
          %a = load i32, ptr @si
          %b = call i32 @mod()
          %c = call i32 @open_to_all()
          %d = load i32, ptr @kept
          %e = call i32 @bound()
          call i32 (ptr, ...) @printf(ptr %format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
          ret void
        }";
    let main = r#"
        int si = 2, kept = 2;
        int mod(void) { return 2; }
        int open_to_all(void) { return 2; }
        int bound(void) { return 2; }
        void report(const char *);
        int main(void) { report("%d %d %d %d %d"); }"#;
    assert_prints(&[library], main, &["-shared 0.s -o lib.so", "-rdynamic main.c ./lib.so"], "2 2 2 1 1");
}

#[test]
fn a_large_thread_local_of_a_shared_object_works_after_dlopen_and_in_an_executable() {
    let library = r#"
        @counts = thread_local global [1000000 x i32] zeroinitializer
        @increment = dso_local global i32 3
        define i32 @count() {
          %counts = call ptr @llvm.threadlocal.address.p0(ptr @counts)
          %last = getelementptr i32, ptr %counts, i64 999999
          %old = load i32, ptr %last
          %increment = load i32, ptr @increment
          %new = add i32 %old, %increment
          store i32 %new, ptr %last
          ret i32 %new
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 8, !"PIC Level", i32 2}"#;
    let loading = r#"
        #include <dlfcn.h>
        int main(void) {
          int (*count)(void) = dlsym(dlopen("./lib.so", RTLD_NOW), "count");
          count();
          printf("%d", count());
        }"#;
    assert_prints(&[library], loading, &["-shared 0.s -o lib.so", "main.c -ldl"], "6");
    assert_prints(
        &[library],
        r#"int count(void); int main(void) { printf("%d", count()); }"#,
        &["main.c 0.s"],
        "3",
    );
}

#[test]
fn common_symbols_merge_into_the_largest() {
    let small = "@shared = common global i32 0, align 4\n@after = global i32 0";
    let large = "@shared = common global [64 x i32] zeroinitializer, align 256";
    let main = r#"
        extern int shared[], after;
        int main(void) {
          for (int i = 0; i < 64; i++) shared[i] = 1;
          printf("%d %lu", after, (unsigned long)shared % 256);
        }"#;
    assert_prints(&[small, large], main, &["main.c 0.s 1.s"], "0 0");
}

#[test]
fn one_copy_of_a_comdat_stays_with_its_constants_and_its_constructor() {
    let module = "
        $runs = comdat any
        @runs = global double 0.0, comdat
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr @runs }]
        define internal void @start() comdat($runs) {
          %old = load double, ptr @runs
          %new = fadd double %old, 1.5
          store double %new, ptr @runs
          ret void
        }";
    let main = r#"extern double runs; int main(void) { printf("%g", runs); }"#;
    assert_prints(&[module, module], main, &["main.c 0.s 1.s"], "1.5");
}

#[test]
fn the_linker_keeps_what_llvm_used_lists() {
    let module = r#"
        @entry = internal global i32 9, section "entries"
        @llvm.used = appending global [1 x ptr] [ptr @entry], section "llvm.metadata""#;
    let main = r#"extern int __start_entries; int main(void) { printf("%d", __start_entries); }"#;
    assert_prints(&[module], main, &["main.c 0.s -Wl,--gc-sections,-z,start-stop-gc"], "9");
}

#[test]
fn a_failed_assertion_does_not_call_the_programs_own_abort() {
    let module = r#"
        func.func @abort() { return }
        func.func @dprintf() { return }
        func.func @check(%holds: i1) {
          cf.assert %holds, "broken"
          return
        }"#;
    let main = r#"
        #include <signal.h>
        #include <unistd.h>
        void check(_Bool);
        static void on_abort(int number) { write(1, "aborted", 7); _exit(0); }
        int main(void) { dup2(1, 2); signal(SIGABRT, on_abort); check(0); }"#;
    assert_prints(&[module], main, &["-w main.c 0.s"], "broken\naborted");
}

#[test]
fn a_comdat_of_two_files_catches_in_a_shared_object_what_the_executable_throws() {
    let catcher = "
        @_ZTIi = external constant ptr
        $guard = comdat any
        define linkonce_odr i32 @guard(ptr %action) comdat personality ptr @__gxx_personality_v0 {
          invoke void %action() to label %done unwind label %pad
        done:
          ret i32 0
        pad:
          %exception = landingpad { ptr, i32 } catch ptr @_ZTIi
          %header = extractvalue { ptr, i32 } %exception, 0
          %object = call ptr @__cxa_begin_catch(ptr %header)
          %number = load i32, ptr %object
          ret i32 %number
        }";
    let main = r#"
        extern "C" int guard(void (*)());
        int main() { printf("%d", guard([] { throw 7; })); }"#;
    let commands = ["-shared -Wl,--gc-sections 0.s 1.s -o lib.so", "-x c++ main.c -x none ./lib.so -lstdc++"];
    assert_prints(&[catcher, catcher], main, &commands, "7");
}

#[test]
fn a_personality_that_we_do_not_know_sees_a_frame_with_no_landing_pad() {
    let module = "
        declare i32 @watch(...)
        define void @through(ptr %action) personality ptr @watch {
          call void %action()
          ret void
        }";
    let main = r#"
        #include <unwind.h>
        int watch(void) { printf("seen"); return _URC_CONTINUE_UNWIND; }
        void through(void (*)(void));
        static struct _Unwind_Exception exception;
        static void raise_it(void) { _Unwind_RaiseException(&exception); }
        int main(void) { through(raise_it); }"#;
    assert_prints(&[module], main, &["main.c 0.s"], "seen");
}

#[test]
fn an_atomic_that_is_too_wide_or_misaligned_goes_through_libatomic() {
    let module = "
        define i64 @update(ptr %wide, ptr %odd) {
          store atomic i128 18446744073709551615, ptr %wide seq_cst, align 16
          atomicrmw add ptr %wide, i128 1 seq_cst
          %loaded = load atomic i128, ptr %wide acquire, align 16
          %doubled = shl i128 %loaded, 1
          cmpxchg ptr %wide, i128 %loaded, i128 %doubled seq_cst seq_cst
          %old = atomicrmw sub ptr %odd, i64 1 seq_cst, align 1
          ret i64 %old
        }";
    let main = r#"
        long update(__int128 *, void *);
        __int128 wide;
        struct __attribute__((packed)) { char before; long odd; } packed = {0, 9};
        int main(void) {
          long old = update(&wide, (char *)&packed + 1);
          printf("%ld %ld %ld %ld", (long)(wide >> 64), (long)wide, old, packed.odd);
        }"#;
    assert_prints(&[module], main, &["main.c 0.s -latomic"], "2 0 9 8");
}

#[test]
fn a_landing_pad_can_be_a_wide_merge() {
    const CALLS: usize = 230;
    // The first invoke's block dominates the pad, and its result is what most edges pass.
    let mut module = "declare i64 @step(i64)
        define i64 @run() personality ptr @__gxx_personality_v0 {
        call0: %first = invoke i64 @step(i64 0) to label %call1 unwind label %pad\n"
        .to_owned();
    for call in 1..CALLS {
        let next = call + 1;
        module +=
            &format!("call{call}: invoke i64 @step(i64 {call}) to label %call{next} unwind label %pad\n");
    }
    module += &format!("call{CALLS}: ret i64 0\npad:\n");
    for phi in 0..CALLS {
        let incoming = (0..CALLS).map(|call| match call == 0 || call == phi {
            true => format!("[{call}, %call{call}]"),
            false => format!("[%first, %call{call}]"),
        });
        module += &format!("%v{phi} = phi i64 {}\n", Vec::from_iter(incoming).join(", "));
    }
    module += "landingpad { ptr, i32 } catch ptr null\n%sum = add i64 %v7, %v8\nret i64 %sum\n}";
    let main = r#"
        extern "C" long step(long call) { return call == 7 ? throw call : 1000; }
        extern "C" long run();
        int main() { printf("%ld", run()); }"#;
    assert_prints(&[&module], main, &["-x c++ main.c -x none 0.s -lstdc++"], "1007");
}
