<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="OkTest" tests="3" skipped="1" failures="0" errors="0" timestamp="2027-01-02T16:55:27.739Z" hostname="host" time="0.022">
  <properties/>
  <testcase name="a" classname="OkTest" time="0.005"/>
  <testcase name="b" classname="OkTest" time="0.0"/>
  <testcase name="c" classname="OkTest" time="0.0">
    <skipped/>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
