export function Problem({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <p class="notice problem" role="alert">
      {text}
    </p>
  );
}

/** In place of a page that has not come: empty while it loads, and then why it failed. */
export const ProblemPage = ({ text }: { text: string | undefined }) => (
  <main>
    <Problem text={text} />
  </main>
);
