export function Problem({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <p class="notice problem" role="alert">
      {text}
    </p>
  );
}
