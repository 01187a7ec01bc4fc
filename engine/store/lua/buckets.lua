#!lua flags=no-writes
-- All that each of these hashes holds: a key, its body, the next key, and so on.

local found = {}
for n, bucket in ipairs(KEYS) do
  found[n] = redis.call('HGETALL', bucket)
end
return found
