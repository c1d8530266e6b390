# Translation memory, en to zh-CN. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: 夏季特卖
  Our lowest prices of the season, online and in store.: 本季最低价，线上线下同步开售。
  Save <g id="1">30%</g> on all summer clothing until Sunday.: 即日起至周日，全场夏装<g id="1">7折</g>。
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: 亚麻衬衫、轻盈连衣裙和凉鞋均参与活动。结账时自动享受折扣。
  Delivery is free on orders over €50.: 订单金额超过50欧元即可免运费。
  '<g id="1">Find your nearest store</g>': '<g id="1">查找附近门店</g>'
  New arrivals: 新品上市
  Fresh colours for the last warm evenings.: 清新色彩，陪你度过夏末的傍晚。
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 全新<g id="1">Harbour</g>系列：柔软棉质，经年耐穿。
  Striped cotton jumper: 条纹棉质毛衣
  Canvas jacket with deep pockets: 大口袋帆布夹克
  Back to school: 开学季
  Bags and bottles that last the whole school year.: 结实的书包和水壶，陪伴整个学年。
  Item: 商品
  Price: 价格
  Backpack: 双肩包
  €39.90 each: 每个39.90欧元
  Water bottle: 水壶
  €12.50 each: 每个12.50欧元
  Every backpack comes with a 5-year guarantee.: 每款双肩包均享五年质保。
  Free returns: 免费退货
  Changed your mind? Send it back at no cost.: 改变主意了？免费寄回即可。
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: 在Wrenmoor购买的任何商品均可在60天内退货。特价商品须未经穿着且吊牌完好。
  Join the Wrenmoor Club: 加入Wrenmoor会员俱乐部
  It is free to join, and the rewards start today.: 免费入会，即日起尊享礼遇。
  '<g id="1">10% off</g> your first order': 首单立享<g id="1">9折</g>
  Early access to every sale: 每场特卖优先购
  '<g id="1">Become a member</g> in under a minute.': 不到一分钟即可<g id="1">成为会员</g>。
  Ready for rain: 无惧风雨
  Light jackets that keep the weather out.: 轻便夹克，为你遮风挡雨。
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: StormShell夹克仅重280克，可折叠收进自带口袋。
  Now <g id="1">€89</g> instead of €129.: 原价129欧元，现价<g id="1">89欧元</g>。
  Repair &amp; rewear: 修补再穿
  Good clothes deserve a second life.: 好衣服值得第二次生命。
  Bring us a broken zip or a torn seam, and we will mend it for free.: 拉链损坏或衣缝开线，带到门店即可免费修补。
  Trade in an old jacket and get a €15 gift card.: 旧夹克以旧换新，即获15欧元礼品卡。
  One more weekend outdoors: 再过一个户外周末
  Everything you need for a night under the stars.: 星空下过夜所需，一应俱全。
  Get 25% off tents and sleeping bags.: 帐篷和睡袋一律七五折。
  The complete family set costs €1,299.50, delivery included.: 全套家庭装备售价1,299.50欧元，含运费。
  Not sure what to pack? Read our <g id="1">camping guide</g>.: 不知道该带什么？看看我们的<g id="1">露营指南</g>。
  Late-night shopping: 夜间购物节
  An evening of music, drinks and special offers.: 音乐、饮品与特别优惠，尽在今夜。
  Our stores stay open until 9 pm on 28 August.: 8月28日，各门店营业至晚上9点。
  The first 100 visitors receive a gift card.: 前100位到店顾客可获赠礼品卡。
  A first look at autumn: 秋季新品抢先看
  Warm layers for cooler mornings.: 温暖叠穿，不惧微凉清晨。
  Members save <g id="1">20%</g> on all knitwear this week.: 本周会员购买针织衫一律<g id="1">8折</g>。
  Boots made for the hills: 为山野而生的靴子
  Waterproof leather, comfortable from the first step.: 防水皮革，上脚即舒适。
  Our walking boots start at €119.: 徒步靴119欧元起。
