import "./ui.css";
import "./layout.css";

export { Button, Checkbox, NumberField, repeats, Segmented, Select, Slider, TextField } from "./inputs";
export { Menu, type MenuItem } from "./Menu";
export { Pager, usePages } from "./Pager";
export { ColumnPicker, Picker } from "./Picker";
export { Popover, Tooltip } from "./Popover";
export { useSize } from "./useSize";
