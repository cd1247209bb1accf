<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="0" disabled="1" errors="0" time="0" timestamp="2027-01-02T16:54:19.971" name="AllTests">
  <testsuite name="Ok" tests="4" failures="0" disabled="1" skipped="1" errors="0" time="0" timestamp="2027-01-02T16:54:19.971">
    <testcase name="A" file="t.cc" line="2" status="run" result="completed" time="0" timestamp="2027-01-02T16:54:19.971" classname="Ok" />
    <testcase name="B" file="t.cc" line="2" status="run" result="completed" time="0" timestamp="2027-01-02T16:54:19.971" classname="Ok" />
    <testcase name="Skip" file="t.cc" line="2" status="run" result="skipped" time="0" timestamp="2027-01-02T16:54:19.971" classname="Ok">
      <skipped message="t.cc:2&#x0A;"><![CDATA[t.cc:2
]]></skipped>
    </testcase>
    <testcase name="DISABLED_D" file="t.cc" line="2" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Ok" />
  </testsuite>
</testsuites>
