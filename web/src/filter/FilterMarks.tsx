import type { Desk } from "../desk/desk";
import { focusSheet } from "../grid/CellInput";
import { Mark, type Locate } from "../grid/Mark";
import { Icon } from "../Icon";
import { columnName, height, span, width } from "../sheet/address";

/** A button in each header of the filtered table. */
export function FilterMarks({ desk, locate }: { desk: Desk; locate: Locate }) {
  const applied = desk.filter.on(desk.sheet.name);
  if (!applied) return null;
  const { area, conditions } = applied;
  return Array.from({ length: width(area) }, (_, i) => {
    const place = { sheet: area.sheet, row: area.top, column: area.left + i };
    return (
      <Mark key={i} kind="filter" rect={locate(span(place))}>
        <button
          tabIndex={-1}
          aria-label={`Filter column ${columnName(place.column)}`}
          data-on={conditions.has(place.column)}
          onClick={() => desk.attempt(() => desk.filter.choose(place))}
        >
          <Icon name={conditions.has(place.column) ? "filter" : "down"} />
        </button>
      </Mark>
    );
  });
}

export function FilterBanner({ desk }: { desk: Desk }) {
  const { filter, sheet } = desk;
  const applied = filter.on(sheet.name);
  if (!applied) return null;
  const rows = height(applied.area) - 1;
  const [shown, all] = [rows - applied.hidden.size, rows].map((n) => n.toLocaleString("en"));
  const isBusy = filter.isBusyOn(sheet.name);
  const run = (work: () => unknown) => () => {
    desk.attempt(work);
    focusSheet();
  };
  return (
    <div className="banner filter-banner">
      <Icon name={isBusy ? "spinner" : "filter"} />
      <div role="status">
        {isBusy
          ? `Filtering ${all} rows…`
          : `Your filter shows ${shown} of ${all} rows. Others see them all, and formulas count them all.`}
      </div>
      <button onClick={run(() => filter.reapply(sheet.name))}>Reapply</button>
      <button onClick={run(() => filter.clear(sheet.name))}>Clear the filter</button>
    </div>
  );
}
