import type { DatabaseHistory } from "../history.ts";

export const history: DatabaseHistory = {
  database: (home, env) => `${env.XDG_DATA_HOME || `${home}/.local/share`}/opencode/opencode.db`,
  // Until the model has named a session, its title is only the date.
  conversations: `
    SELECT id, directory AS folder, iif(title LIKE 'New session - %', NULL, title) AS title, time_updated AS time
    FROM session WHERE parent_id IS NULL`,
  entries: `
    SELECT CASE WHEN part.data ->> 'type' = 'tool' THEN 'tool' WHEN message.data ->> 'role' = 'user' THEN 'prompt' ELSE 'answer' END AS kind,
      coalesce(part.data ->> 'text', part.data ->> '$.state.title', '') AS text
    FROM part JOIN message ON message.id = part.message_id
    WHERE part.session_id = ?1 AND json_valid(part.data) AND json_valid(message.data)
      AND part.data ->> 'type' IN ('text', 'tool') AND part.data ->> 'synthetic' IS NOT TRUE
    ORDER BY part.time_created, part.id`,
};
