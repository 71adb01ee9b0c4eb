-- Instructions are counted only in Lua code. So what could loop in C, or run while counting is off, is wrapped or removed.
local spend, rehearse, as_text = ...
local error, next, pcall, select, type = error, next, pcall, select, type
local getmetatable, setmetatable = getmetatable, setmetatable
local whole = math.tointeger

collectgarbage, dofile, load, loadfile, print, warn, string.dump = nil

-- An error of the host's is no string, and a script expects one.
local function unless_spent(ok, ...)
    spend(0)
    if ok then return true, ... end
    return false, as_text((...))
end

function _G.pcall(...)
    return unless_spent(pcall(...))
end

-- Lua's own would call the handler while counting is off.
function _G.xpcall(work, handler, ...)
    local function handled(ok, ...)
        if ok then return true, ... end
        return false, select(2, unless_spent(pcall(handler, ...)))
    end
    return handled(unless_spent(pcall(work, ...)))
end

-- Counting can be off in __gc and __close. A table gets a copy of its metatable, so that neither can be added later.
local copies, originals = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

function _G.setmetatable(value, meta)
    if type(meta) ~= "table" then return setmetatable(value, meta) end
    local copy = copies[meta] or {}
    for name, field in next, meta do
        if name == "__gc" or name == "__close" then error(name .. " is not allowed", 2) end
        copy[name] = field
    end
    copies[meta], originals[copy] = copy, meta
    return setmetatable(value, copy)
end

function _G.getmetatable(value)
    local meta = type(value) == "table" and getmetatable(value) or nil
    return originals[meta] or meta
end

local function is_text(value)
    return type(value) == "string" or type(value) == "number"
end

for name, repeats in pairs { find = false, match = false, gmatch = true, gsub = true } do
    local original = string[name]
    string[name] = function(text, pattern, third, fourth)
        if is_text(text) and is_text(pattern) then
            local length, wanted = #(text .. ""), #(pattern .. "")
            if name == "find" and fourth then
                spend((length - wanted) * (wanted / 64))
            else
                rehearse(text, pattern, name ~= "gsub" and whole(third or 1) or 1, repeats)
            end
        end
        return original(text, pattern, third, fourth)
    end
end

local rep, concat, move, sort = string.rep, table.concat, table.move, table.sort

function string.rep(text, count, separator)
    spend((whole(count) or 0) / 64)
    return rep(text, count, separator)
end

function table.concat(list, separator, first, last)
    last = last or #list
    spend((whole(last) or 0) + 0.0 - (whole(first or 1) or 0))
    return concat(list, separator, first, last)
end

local function counted_move(from, first, last, at, to)
    spend((whole(last) or 0) + 0.0 - (whole(first) or 0))
    return move(from, first, last, at, to)
end
table.move = counted_move

function table.insert(list, ...)
    local length, at, value = #list, ...
    if select("#", ...) == 1 then
        at, value = length + 1, at
    elseif select("#", ...) ~= 2 or at < 1 or at > length + 1 then
        error("bad position, or number of arguments, to 'insert'", 2)
    else
        counted_move(list, at, length, at + 1)
    end
    list[at] = value
end

function table.remove(list, at)
    local length = #list
    at = at or length
    if at ~= length and (at < 1 or at > length + 1) then error("bad position to 'remove'", 2) end
    local value = list[at]
    counted_move(list, at + 1, length, at)
    list[at > length and at or length] = nil
    return value
end

function table.sort(list, is_before)
    return sort(list, function(a, b)
        if is_before then return is_before(a, b) end
        return a < b
    end)
end
