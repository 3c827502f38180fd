name: appointments
version: 2.0.0
description: A dental practice's front desk, in sixteen calls.
# Every call takes place on this day, which the policy tells the agent, so the diary never goes stale.
today: 2027-04-17
policy: policy.md
schema: schema.sql
seed: seed.sql

tools:
  - name: find_patient
    description: Look up a patient and their appointments. Gives {} when nobody has this phone number.
    parameters:
      phone: { description: "The phone number on file, in any format." }
    sql: |
      select id, name, to_char(born, 'FMMonth FMDD, YYYY') as date_of_birth,
        (select coalesce(json_agg(slot order by date, clock(time)), '[]') from (
          select id, day, date, time, provider from slots where patient_id = patients.id
        ) slot) as appointments
      from patients where digits(phone) = right(digits(:phone), 10)

  - name: list_open_slots
    description: List next week's free slots, earliest first.
    parameters:
      day: { enum: [Monday, Tuesday, Wednesday, Thursday, Friday], optional: true }
    returns: rows
    sql: |
      select id, day, date, time, provider from slots
      where patient_id is null and day = coalesce(:day, day) order by date, clock(time)

  - name: book_appointment
    description: Give a free slot to a patient, and give the slot.
    parameters:
      patient_id: string
      slot_id: integer
    refusals:
      - when: not exists (select from patients where id = :patient_id)
        error: No patient has this id.
      - when: not exists (select from slots where id = :slot_id and patient_id is null)
        error: This slot is not free.
    sql: update slots set patient_id = :patient_id where id = :slot_id returning *

  - name: cancel_appointment
    description: Free a patient's slot, and give the slot.
    parameters:
      patient_id: string
      slot_id: integer
    refusals:
      - when: not exists (select from slots where id = :slot_id and patient_id = :patient_id)
        error: This patient has no appointment in this slot.
    sql: update slots set patient_id = null where id = :slot_id returning *
