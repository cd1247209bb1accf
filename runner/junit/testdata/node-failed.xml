<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="one" time="0.002114" classname="test" failure="1">
		<failure type="testCodeFailure" message="1">
Error [ERR_TEST_FAILURE]: 1
    at AsyncResource.runInAsyncScope (node:async_hooks:206:9) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: 1
}
		</failure>
	</testcase>
	<testcase name="one" time="0.302956" classname="test"/>
	<testcase name="two" time="0.000498" classname="test"/>
	<testcase name="one" time="0.001860" classname="test">
		<skipped type="skipped" message="true"/>
	</testcase>
	<!-- tests 4 -->
	<!-- suites 0 -->
	<!-- pass 2 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 777.41721 -->
</testsuites>
