create function digits(phone text) returns text language sql immutable as $$
  select regexp_replace(phone, '\D', '', 'g')
$$;

create function clock(spoken text) returns time language sql stable as $$
  select regexp_replace(spoken, '^(\d+) ', '\1:00 ')::time
$$;

create table patients (
  id text primary key,
  name text not null,
  phone text not null unique,
  born date not null
);

-- The diary of the week after the pack's `today`.
create table slots (
  id integer primary key,
  day text not null,
  date date not null check (to_char(date, 'FMDay') = day),
  time text not null, -- as it is spoken: 9 am, 2:30 pm
  provider text not null,
  patient_id text references patients -- null while the slot is free
);
