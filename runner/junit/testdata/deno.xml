<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="4" failures="0" errors="0" time="0.031">
    <testsuite name="./ok_test.js" tests="4" disabled="1" errors="0" failures="0">
        <testcase name="a" classname="./ok_test.js" time="0.021" line="1" col="6">
        </testcase>
        <testcase name="b" classname="./ok_test.js" time="0.000" line="1" col="29">
        </testcase>
        <testcase name="c" classname="./ok_test.js" time="0.000" line="1" col="86">
            <skipped/>
        </testcase>
        <testcase name="b &gt; s" classname="./ok_test.js" time="0.000" line="1" col="56">
        </testcase>
    </testsuite>
</testsuites>
