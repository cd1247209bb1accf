<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="4" assertions="1" failures="0" skipped="2" time="0.005634185">
  <testsuite name="ok.test.js" file="ok.test.js" tests="4" assertions="1" failures="0" skipped="2" time="0.002145743" hostname="host" timestamp="2027-01-02T16:53:16.855Z">
    <testcase name="a" classname="" time="0.000042" file="ok.test.js" line="1" assertions="0" />
    <testcase name="b" classname="" time="0.00007" file="ok.test.js" line="1" assertions="1" />
    <testcase name="c" classname="" time="0" file="ok.test.js" line="1" assertions="0">
      <skipped />
    </testcase>
    <testcase name="d" classname="" time="0" file="ok.test.js" line="1" assertions="0">
      <skipped message="TODO" />
    </testcase>
  </testsuite>
</testsuites>
