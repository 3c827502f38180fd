create function digits(phone text) returns text language sql immutable as $$
  select regexp_replace(phone, '\D', '', 'g')
$$;

create table patients (
  id text primary key,
  name text not null,
  phone text not null unique,
  born date not null
);

-- Next week's diary. Days have names and no dates, so that no scenario goes stale.
create table slots (
  id integer primary key, -- in order of time
  day text not null,
  time text not null,
  provider text not null,
  patient_id text references patients -- null while the slot is free
);
