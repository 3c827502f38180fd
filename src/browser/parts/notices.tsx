/** What the reader must know before trusting the rest of the page. */
export function Notices({ notices }: { notices: (string | false | undefined)[] }) {
  const given = notices.filter(Boolean);
  if (given.length === 0) return null;
  return (
    <div class="notice" role="note">
      {given.map((notice, index) => (
        <p key={index}>{notice}</p>
      ))}
    </div>
  );
}
