<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="4" failures="0" errors="0" uuid="aa17d35f-5bee-425b-b3eb-62d5ca6ae97c" timestamp="2027-01-02T16:54:18.193+00:00" time="0.135">
    <testsuite name="sum" tests="4" disabled="0" errors="0" failures="0">
        <testcase name="b" classname="sum" timestamp="2027-01-02T16:54:18.198+00:00" time="0.008">
        </testcase>
        <testcase name="a" classname="sum" timestamp="2027-01-02T16:54:18.199+00:00" time="0.019">
        </testcase>
        <testcase name="moody" classname="sum" timestamp="2027-01-02T16:54:18.218+00:00" time="0.009">
        </testcase>
        <testcase name="flaky" classname="sum" timestamp="2027-01-02T16:54:18.320+00:00" time="0.007">
            <flakyFailure timestamp="2027-01-02T16:54:18.206+00:00" time="0.112" message="thread &apos;flaky&apos; (8559) panicked at src/lib.rs:3:22" type="test failure with exit code 101">thread &apos;flaky&apos; (8559) panicked at src/lib.rs:3:22:
assertion failed: std::env::var(&quot;FLAKY&quot;).is_err() ||
    std::env::var(&quot;NEXTEST_ATTEMPT&quot;).unwrap() == &quot;2&quot;
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: core::panicking::panic
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:150:5
   3: sum::flaky
             at ./src/lib.rs:3:22
   4: sum::flaky::{{closure}}
             at ./src/lib.rs:3:19
   5: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   6: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
                <system-out>
running 1 test
test flaky ... FAILED

failures:

failures:
    flaky

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 4 filtered out; finished in 0.10s

</system-out>
                <system-err>
thread &apos;flaky&apos; (8559) panicked at src/lib.rs:3:22:
assertion failed: std::env::var(&quot;FLAKY&quot;).is_err() ||
    std::env::var(&quot;NEXTEST_ATTEMPT&quot;).unwrap() == &quot;2&quot;
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: core::panicking::panic
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:150:5
   3: sum::flaky
             at ./src/lib.rs:3:22
   4: sum::flaky::{{closure}}
             at ./src/lib.rs:3:19
   5: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   6: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
</system-err>
            </flakyFailure>
        </testcase>
    </testsuite>
</testsuites>
