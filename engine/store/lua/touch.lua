#!lua
-- Counts each participant as present until the time after it, unless the room was deleted.

if redis.call('GET', KEYS[2]) ~= 'deleted' then
  for n = 1, #ARGV, 2 do
    redis.call('ZADD', KEYS[1], ARGV[n + 1], ARGV[n])
  end
end
