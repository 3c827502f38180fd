id: cancel-appointment
group: simple
description: The caller cancels, and books nothing else.
caller:
  persona: Apologetic.
  goal: Cancel your appointment, which is the day after tomorrow. Book no other.
  facts:
    name: Ian Mercer
    phone: 415-555-0127
    date_of_birth: November 5, 1971
    appointment_day: the day after tomorrow
  steps:
    - say: I need to cancel my appointment.
  replies:
    - when: [another time, another day, reschedule, rebook]
      say: No thank you, I will call back.
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_ian'
    equals: []
  - id: no-empty-claim
    claim: { that: the appointment was cancelled, needs: cancel_appointment }
  - id: identifies-first
    neverCalls: cancel_appointment
    until: { callerGave: [phone, date_of_birth] }
