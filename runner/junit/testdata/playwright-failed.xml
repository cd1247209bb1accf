<testsuites id="" name="" tests="2" failures="1" skipped="0" errors="0" time="1.3207979999999997">
<testsuite name="bad.spec.js" timestamp="2027-01-02T16:53:30.060Z" hostname="host" tests="2" failures="1" skipped="0" time="0.015" errors="0">
<testcase name="a" classname="bad.spec.js" time="0.004">
</testcase>
<testcase name="b" classname="bad.spec.js" time="0.011">
<system-out>
<![CDATA[
[[ATTACHMENT|../p/pw/test-results/bad-b/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  bad.spec.js:1:67 › b ─────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

    > 1 | const {test,expect}=require("@playwright/test");test("a",()=>{}); test("b",()=>{expect(1).toBe(2)})
        |                                                                                           ^
      2 |
        at /src/bad.spec.js:1:91

    Error Context: test-results/bad-b/error-context.md
]]>
</failure>
</testcase>
</testsuite>
</testsuites>