// Qt gives scripts a console, which the types of Tiled leave out.
declare const console: { log(text: string): void };
