<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dialbench" tests="2" failures="0" errors="0" time="36.267">
  <testsuite name="riley" timestamp="2026-12-29T04:56:42.669Z" tests="2" failures="0" errors="0" time="36.267">
    <testcase classname="riley" name="call #1" time="18.121"/>
    <testcase classname="riley" name="call #2" time="18.146"/>
  </testsuite>
</testsuites>
