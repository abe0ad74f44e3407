"""Reading and writing what players keep: saves, house rules, sheets and terrain. It may use `kit.table`."""
