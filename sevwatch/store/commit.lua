-- One commit. A script is never rolled back, so whatever can refuse it is tried before the first write.
-- (A full or read-only Redis refuses the first write, and only the first.)
--
-- KEYS[1] holds the stored format, and KEYS[2] the store's id and its count of commits.
-- ARGV is our format, the length of a stamp, the id we expect (or nothing), the count we have seen, and then
-- steps: a verb, the number of its key in KEYS, how many values follow, and the values.
-- Returns an outcome, and a value that goes with it.

local TYPES = {EXPECT = 'hash', HSET = 'hash', HDEL = 'hash', HINCRBY = 'hash', ZADD = 'zset', ZREM = 'zset'}

local format = tonumber(redis.call('GET', KEYS[1]))
if format and format > tonumber(ARGV[1]) then return {'newer', format} end

local life = redis.call('HMGET', KEYS[2], 'id', 'commits')
local commits = tonumber(life[2]) or 0
if ARGV[3] ~= '' and life[1] ~= ARGV[3] then return {'lost', 0} end
if commits < tonumber(ARGV[4]) then return {'behind', commits} end

local stamp_bytes = tonumber(ARGV[2])
local writes = {}
local at = 5
while at <= #ARGV do
  local verb, key, count = ARGV[at], KEYS[tonumber(ARGV[at + 1])], tonumber(ARGV[at + 2])
  local first = at + 3
  at = first + count

  local found = redis.call('TYPE', key).ok
  if found ~= 'none' and found ~= (TYPES[verb] or found) then
    return redis.error_reply('WRONGTYPE another program wrote the key ' .. key)
  end
  if verb == 'EXPECT' then
    -- The values are the records' keys, and then their stamps.
    local half = count / 2
    local records = redis.call('HMGET', key, unpack(ARGV, first, first + half - 1))
    for i = 1, half do
      if string.sub(records[i] or '', 1, stamp_bytes) ~= ARGV[first + half + i - 1] then return {'conflict', key} end
    end
  else
    if redis.acl_check_cmd and not redis.acl_check_cmd(verb, key, unpack(ARGV, first, math.min(first + 1, at - 1))) then
      return redis.error_reply('NOPERM this user may not run ' .. verb)
    end
    writes[#writes + 1] = {verb, key, first, at - 1}
  end
end

if format ~= tonumber(ARGV[1]) then redis.call('SET', KEYS[1], ARGV[1]) end
for _, write in ipairs(writes) do
  local verb, key, first, last = unpack(write)
  if verb == 'HINCRBY' then
    for i = first, last, 2 do
      if redis.call(verb, key, ARGV[i], ARGV[i + 1]) == 0 then redis.call('HDEL', key, ARGV[i]) end
    end
  else
    redis.call(verb, key, unpack(ARGV, first, last))
  end
end
-- Last, so that a full Redis still takes a commit that starts by deleting.
return {'applied', redis.call('HINCRBY', KEYS[2], 'commits', 1)}
