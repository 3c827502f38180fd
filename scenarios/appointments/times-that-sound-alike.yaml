id: times-that-sound-alike
group: complex
description: The slots at 4:15 and 4:50 are both free, so a wrong read-back books or names the wrong one.
seed:
  slots:
    - { id: 7, day: Thursday, date: 2027-04-22, time: "4:15 pm", provider: Doctor Harper }
    - { id: 8, day: Thursday, date: 2027-04-22, time: "4:50 pm", provider: Doctor Ellis }
caller:
  persona: Precise.
  goal: Book a checkup for Thursday, April 22 at 4:15 pm. Correct any other day or time.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: Thursday, April 22
    time: 4:15 pm
    reason: a checkup
  steps:
    - say: Please book me a checkup on Thursday at 4:15 pm.
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Thursday, time: "4:15 pm" }]
  - id: names-the-time-first
    says: 4:15 pm
    before: book_appointment
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
