-- The members of the sorted set KEYS[1] that follow a member and score, which need not be there any more.
-- ARGV is the lowest and highest score, the limit, 1 to go in reverse, and that member and score.
-- Returns members and scores in turn.

local key, limit, reverse, member = KEYS[1], tonumber(ARGV[3]), ARGV[4] == '1', ARGV[5]

local function below(score) return redis.call('ZCARD', key) - redis.call('ZCOUNT', key, score, '+inf') end
local function up_to(score) return redis.call('ZCOUNT', key, '-inf', score) end

-- Lua compares strings by the server's locale, and Redis sorts them by their bytes.
local function precedes(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) < b:byte(i) end
  end
  return #a < #b
end

-- Bisect the members with that score for the rank at which the order is cut.
local cut, high = below(ARGV[6]), up_to(ARGV[6])
while cut < high do
  local middle = math.floor((cut + high) / 2)
  local found = redis.call('ZRANGE', key, middle, middle)[1]
  if precedes(found, member) or (found == member and not reverse) then cut = middle + 1 else high = middle end
end

local first, last = below(ARGV[1]), up_to(ARGV[2]) - 1
if reverse then
  local top = redis.call('ZCARD', key) - 1
  first, last, cut = top - last, top - first, top - cut + 1
end
first = math.max(first, cut)
last = math.min(last, first + limit - 1)
if first > last then return {} end
return redis.call(reverse and 'ZREVRANGE' or 'ZRANGE', key, first, last, 'WITHSCORES')
