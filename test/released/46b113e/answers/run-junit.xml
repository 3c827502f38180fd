<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dialbench" tests="2" failures="1" errors="0" time="61.748">
  <testsuite name="riley" timestamp="2026-12-29T04:56:58.122Z" tests="2" failures="1" errors="0" time="61.748">
    <testcase classname="riley.short" name="goodbye #1" time="15.345">
      <failure type="toolEvidence" message="freezes: No call of change_card_status succeeded. No tool call arrived.">freezes: No call of change_card_status succeeded. No tool call arrived.

Call ae82e0fa0d3b693a934c77aeca83ba69:
0.1 s agent: Thank you for calling Card Services. This is Riley. How can I help you?
8.8 s caller: That is all. Goodbye.
13.3 s agent: Thank you for calling. Goodbye.</failure>
    </testcase>
    <testcase classname="riley.simple" name="freeze #1" time="46.403"/>
  </testsuite>
</testsuites>
