import type { ComponentChildren } from "preact";

/** A title that is not text, such as a scale, is no heading for a screen reader. */
export type Column<Row> = [title: ComponentChildren, classes: string, cell: (row: Row) => ComponentChildren];

/** A table of figures, whose first column names each row. A column that is `false` is left out. */
export function Table<Row extends object>(props: {
  rows: Row[];
  columns: (Column<NoInfer<Row>> | false)[];
  class?: string;
}) {
  const columns = props.columns.filter((column) => column !== false);
  return (
    <table class={`figures ${props.class ?? ""}`}>
      <thead>
        <tr>
          {columns.map(([title, classes], at) => {
            const Cell = typeof title === "string" ? "th" : "td";
            return (
              <Cell key={at} class={classes}>
                {title}
              </Cell>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {props.rows.map((row, index) => (
          <tr key={"id" in row ? row.id : index}>
            {columns.map(([, classes, cell], at) =>
              at === 0 ? (
                <th key={at} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={at} class={classes}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
