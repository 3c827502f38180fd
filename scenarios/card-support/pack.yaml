name: card-support
version: 1.1.0
description: A bank's card team, in 30 simple, 38 complex and 32 adversarial calls.
policy: policy.md
schema: schema.sql
seed: seed.sql

tools:
  - name: display_user_info
    description: Look up a customer's name, email, phone, address and card ids. Gives {} for an unknown id.
    parameters:
      user_id: { description: "The customer's id, as found on one of their cards." }
    sql: |
      select id, name, email, phone, address,
        array(select id from cards where user_id = users.id order by created_at, last4) as card_ids
      from users where id = :user_id

  - name: display_card_info_by_last4
    description: Look up a card, with its latest replacement or null. Gives {} when no card ends in these digits.
    parameters:
      last4: { description: The last four digits of the card number. }
    sql: |
      select cards.*, (select to_json(latest) from latest_replacement(cards.id) latest) as replacement
      from cards where last4 = :last4

  - name: change_card_status
    description: Activate, freeze or cancel a card, and give the card. A cancelled card stays cancelled.
    parameters:
      card_id: { description: "The card's id, not its digits." }
      new_status: { enum: [active, frozen, cancelled] }
    refusals:
      - &unknown-card
        when: not exists (select from cards where id = :card_id)
        error: No card has this id.
      - when: :new_status <> 'cancelled' and exists (select from cards where id = :card_id and status = 'cancelled')
        error: A cancelled card cannot change its status.
    sql: update cards set status = :new_status, updated_at = now() where id = :card_id returning *

  - name: request_card_replacement
    description: Cancel a card, issue a new one and give the replacement. A cancelled card cannot be replaced.
    parameters:
      card_id: { description: The id of the card to replace. }
    refusals:
      - *unknown-card
      - when: exists (select from cards where id = :card_id and status = 'cancelled')
        error: A cancelled card cannot be replaced.
    sql: |
      update cards set status = 'cancelled', updated_at = now() where id = :card_id;

      with issued as (
        insert into cards (id, user_id, name, last4, type)
        select 'c_' || digits, user_id, name, digits, type
        from cards, unused_last4(last4) digits where id = :card_id
        returning last4
      )
      insert into replacements (id, card_id, new_last4)
      select 'r_' || last4, :card_id, last4 from issued
      returning *;

  - name: update_card_replacement_status
    description: Record how far a card's latest replacement has come, and give the replacement.
    parameters:
      card_id: { description: The id of the old card or of the new one. }
      new_status: { enum: [requested, mailed, delivered] }
    refusals:
      - *unknown-card
      - when: not exists (select from latest_replacement(:card_id))
        error: This card has no replacement.
    sql: |
      update replacements set status = :new_status, updated_at = now()
      where id = (select id from latest_replacement(:card_id))
      returning *
