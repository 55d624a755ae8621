export interface CommandDescription {
  name: string;
  usage: string;
  summary: string;
  details: string;
  help: string;
  unlisted: boolean;
  readOnly: boolean;
}
