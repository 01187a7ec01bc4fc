#!lua
-- The conditional append. Redis cannot roll a script back, so every check comes before the log or
-- a receipt is written. The first line makes a full Redis refuse the whole script.
--
-- Four keys and eleven arguments are followed, for each receipt, by its two keys (where it is kept
-- for ever, or for a time) and its three arguments (key, body, seconds to live or '').
-- The last argument is the length of turn that this writer needs.
-- Returns the outcome, and how many milliseconds remain of another writer's turn.

local log, head, turn, queue = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local writer, inboxes, turn_ms = ARGV[1], ARGV[2], ARGV[3]
local news, hint, is_listening = ARGV[4], ARGV[5], ARGV[6] == '1'
local expected, new_head, version, hash, body = ARGV[7], ARGV[8], ARGV[9], ARGV[10], ARGV[11]
local count = (#KEYS - 4) / 2

local function receipt(n)
  return KEYS[3 + 2 * n], KEYS[4 + 2 * n], ARGV[9 + 3 * n], ARGV[10 + 3 * n], ARGV[11 + 3 * n]
end

-- Gives the turn to the writer that has waited longest, if one is waiting, and wakes it.
local function pass_turn()
  local waiting = redis.call('LPOP', queue)
  if waiting then
    redis.call('SET', turn, waiting, 'PX', turn_ms)
    redis.call('PUBLISH', inboxes .. waiting, turn)
  end
  return waiting
end

local at = redis.call('GET', head) or '0:'
if at == 'deleted' then
  return redis.error_reply('DELETED room')
elseif at:sub(1, 10) == 'restoring:' then
  return redis.error_reply('RESTORING room')
end

local holder = redis.call('GET', turn) or pass_turn()

local function finish(outcome)
  if holder then
    redis.call('DEL', turn)
    pass_turn()
  end
  return {outcome, 0}
end

if holder and holder ~= writer then
  if not redis.call('LPOS', queue, writer) then
    -- The queue outlives every turn in it, but does not keep dead writers for a later day.
    local ahead = redis.call('RPUSH', queue, writer)
    redis.call('PEXPIRE', queue, redis.call('PTTL', turn) + ahead * turn_ms)
  end
  return {'behind', redis.call('PTTL', turn) + 1}
end

if at ~= expected then
  if not holder or ARGV[#ARGV] ~= turn_ms then
    redis.call('SET', turn, writer, 'PX', ARGV[#ARGV])
  end
  return {'behind', 0}
end

for n = 1, count do
  local lasting, expiring, key = receipt(n)
  if redis.call('HEXISTS', lasting, key) == 1 or redis.call('EXISTS', expiring) == 1 then
    return finish('duplicate')
  end
end

if version ~= '' then
  if not is_listening or redis.pcall('PUBSUB', 'NUMSUB', news)[2] ~= 1 then
    redis.call('PUBLISH', news, hint) -- First, as an ACL may forbid it. Nobody hears until we end.
  end
  redis.call('XADD', log, version .. '-0', 'hash', hash, 'body', body)
  redis.call('SET', head, new_head)
end

for n = 1, count do
  local lasting, expiring, key, answer, ttl_s = receipt(n)
  if ttl_s == '' then
    redis.call('HSET', lasting, key, answer)
  else
    redis.call('SET', expiring, answer, 'EX', ttl_s)
  end
end

return finish('appended')
